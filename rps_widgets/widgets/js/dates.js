// Writes dates in the viewer's time zone, which a kernel does not know.

import { ownElements } from "./dom.js";

export function localiseDates(root) {
  for (const time of ownElements(root, "time[datetime]:not([title])")) {
    const date = new Date(time.dateTime);
    time.title = date.toLocaleString();
    const year = date.getFullYear() === new Date().getFullYear() ? undefined : "numeric";
    time.textContent = date.toLocaleDateString("en-GB", { day: "2-digit", month: "short", year });
  }
}
