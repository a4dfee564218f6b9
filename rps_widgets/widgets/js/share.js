// Shares a button's text by the phone's share sheet, or else by the clipboard.

import { publicUrl } from "./address.js";

export async function share(root, bridge, { rpsShare, rpsPlace }) {
  const url = publicUrl(root);
  const text = url ? `${rpsShare}\n${url}${rpsPlace}` : rpsShare;
  try {
    if (navigator.share) return await navigator.share({ text });
  } catch (error) {
    if (["AbortError", "InvalidStateError"].includes(error.name)) return; // closed, or still open
  }
  try {
    await navigator.clipboard.writeText(text);
    bridge.send({ form: "shared", fields: {} });
  } catch {
    // A page without HTTPS, as on a school's own network, has neither of the two.
    bridge.send({ form: "shared", fields: { not_copied: text } });
  }
}
