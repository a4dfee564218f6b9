// Keeps what is typed into the one `data-rps-draft` form over a reload, even while offline.

import { ownElements } from "./dom.js";
import { read, reportingWriter, tabKeyFor } from "./storage.js";

// Returns a function to call after each drawing.
export function keepDraft(root, bridge) {
  const key = tabKeyFor("draft");
  const save = reportingWriter(bridge, "sessionStorage", key);
  let form = null;
  return () => {
    const [drawn] = ownElements(root, "[data-rps-draft]");
    if (!drawn || drawn === form) return;
    if (form) save(""); // Python draws another form once the text is sent or cleared
    const kept = new URLSearchParams(read("sessionStorage", key));
    form = drawn;
    for (const field of form.elements) if (kept.has(field.name)) field.value = kept.get(field.name);
    form.addEventListener("input", () => save(`${new URLSearchParams(new FormData(form))}`));
  };
}
