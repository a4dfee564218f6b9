// Keeps a dashboard's #address and its screen in step. JupyterLab's address is not ours to change.
// The browser alone writes its history. A kernel's answer can come late, and would undo a Back.

import { frameOf, isInNotebook, isOnVoila, isWholePage, pageConfig } from "./dom.js";

export function followAddress(root, bridge) {
  if (isInNotebook()) return;
  // A link to a place within a page stays in the address until that place has been reached.
  bridge.onMessage("forget_place", () => {
    if (location.hash.includes("/")) history.replaceState(null, "", location.hash.split("/")[0]);
  });
  const home = bridge.get("address");
  if (!home) return;
  const here = () => location.hash.slice(1) || home;
  const report = () => bridge.send({ address: here() });
  const goTo = (page) => {
    if (page !== here().toLowerCase()) history.pushState(null, "", `#${page}`);
  };
  const onLink = (event) => {
    const link = event.target.closest('a[href^="#"]');
    if (link) goTo(link.hash.slice(1));
  };
  addEventListener("hashchange", report, { signal: bridge.signal });
  root.addEventListener("click", onLink, { signal: bridge.signal });
  bridge.onMessage("address", (message) => goTo(message.address));
  bridge.onReconnect(report);
  // The arcade takes the focus, because the page that had it is now hidden.
  bridge.onChange("address", () => {
    root.focus({ preventScroll: true });
    if (isWholePage()) scrollTo(0, 0); // a tile lies far down the page
  });
  if (location.hash) report();
}

// Returns the arcade's address, if others can open it. Below the server's root, as on Binder or
// JupyterHub, a link would lead them to a login page.
export function publicUrl(root) {
  if (isInNotebook() || !frameOf(root)?.matches(".rps-arcade")) return null;
  const { baseUrl } = pageConfig();
  return isOnVoila() && location.pathname !== baseUrl ? null : `${location.origin}${baseUrl}`;
}

export function fillLinks(root) {
  const inputs = root.querySelectorAll("[data-rps-link]:not([data-public])");
  const url = inputs.length && publicUrl(root);
  if (!url) return;
  for (const input of inputs) {
    input.setAttribute("value", `${url}${input.dataset.rpsLink}`);
    input.dataset.public = "";
    input.onfocus = () => input.select();
  }
}

// Gives each page of the arcade its own title, if the tab holds nothing else.
export function titleTab(root) {
  const title = root.querySelector("[data-rps-title]")?.dataset.rpsTitle;
  if (title && isWholePage()) document.title = title;
}
