// Keeps the focus in the game, where its hot keys work.

import { clickName, frameOf, isWholePage, ownElements, owns, pageOnShow } from "./dom.js";

// A screen that only frames pages hands the focus to the one on show.
export function shareFocus(root, signal) {
  root.addEventListener("focus", () => pageOnShow(root)?.focus({ preventScroll: true }), { signal });
  // Keys work without a click if the screen was just opened, or is all there is on the page.
  const wasOpened = document.activeElement === frameOf(root) || root.matches(".rps-scroll-to");
  const isAlone = isWholePage() && document.activeElement === document.body;
  if (wasOpened || isAlone) root.focus({ preventScroll: true });
}

// Returns a function to call after each drawing, when the focused control may be gone or hidden.
// The focus then passes to the same button in the new drawing, or else to the screen itself.
export function keepFocus(root, signal) {
  let focused = null;
  const onFocus = (event) => (focused = owns(root, event.target) ? event.target : null);
  root.addEventListener("focusin", onFocus, { signal });
  root.addEventListener("focusout", (event) => event.relatedTarget && (focused = null), { signal });
  const visible = (element) => element.checkVisibility({ visibilityProperty: true });
  const refocus = () => {
    if (!focused || visible(focused)) return;
    const lost = focused;
    focused = null;
    const buttons = ownElements(root, "[data-rps-click]");
    const replacement = buttons.find((button) => clickName(button) === clickName(lost) && visible(button));
    (replacement ?? root).focus({ preventScroll: true });
  };
  // Asking what is visible makes the browser work out all styles, which it does for a frame anyway.
  // A hidden control holds the focus until then, but a removed one does not.
  return () => (focused?.isConnected ? requestAnimationFrame(refocus) : refocus());
}
