// Shows a screen's toast and its question in the part of the screen that is in sight.
// As popovers they move nothing, and no notebook cell can clip them.

import { frameOf, ownElements } from "./dom.js";

const MARGIN_PX = 6;

function place(root, overlay) {
  const screen = (frameOf(root) ?? root).getBoundingClientRect();
  const { offsetTop, height } = visualViewport; // a phone's keyboard covers the rest
  const top = Math.max(screen.top, offsetTop) + MARGIN_PX;
  const bottom = Math.min(screen.bottom, offsetTop + height) - MARGIN_PX;
  overlay.style.left = `${screen.left + screen.width / 2}px`;
  overlay.style.setProperty("--screen-width", `${screen.width}px`);
  const room = bottom - top - overlay.offsetHeight;
  // When the screen scrolls out of sight, the overlay goes with it.
  const offset = overlay.matches(".rps-question") ? room / 2 : Math.min(0, room);
  overlay.style.top = `${top + offset}px`;
}

function open(root, overlay) {
  overlay.popover = "manual";
  overlay.showPopover();
  const safeAnswer = overlay.querySelector('[aria-keyshortcuts="Escape"]');
  const hasKeys = root.contains(document.activeElement) || document.activeElement.contains(root);
  if (hasKeys) safeAnswer?.focus({ preventScroll: true });
}

// Returns a function to call after each drawing.
export function floatOverlays(root, signal) {
  const update = () => {
    for (const overlay of ownElements(root, ".rps-toast, .rps-question")) {
      if (!overlay.isConnected) continue;
      if (!overlay.matches(":popover-open")) open(root, overlay);
      if (overlay.textContent) place(root, overlay);
    }
  };
  // A toast answers the last thing that was done. It goes with the next, even without a network.
  const dismissToasts = () => {
    for (const toast of root.querySelectorAll(".rps-toast")) toast.textContent = "";
  };
  for (const type of ["click", "input", "submit"]) {
    root.addEventListener(type, dismissToasts, { signal });
  }
  addEventListener("scroll", update, { signal, capture: true, passive: true });
  visualViewport.addEventListener("resize", update, { signal });
  const resizes = new ResizeObserver(update);
  resizes.observe(root);
  signal.addEventListener("abort", () => resizes.disconnect());
  return update;
}
