// Shows a screen's toast and its question in the part of the screen that is visible.
// As popovers they move nothing, and no notebook cell can clip them.

import { frameOf, ownElements } from "./dom.js";

const MARGIN_PX = 6;
const MENU_BUTTON_PX = 50;

// Returns the top and bottom of what can be seen: of the window, and of a notebook that scrolls.
function visibleRange(root) {
  let top = visualViewport.offsetTop;
  let bottom = top + visualViewport.height; // a phone's keyboard covers the rest
  for (let box = root.parentElement; box !== document.body; box = box.parentElement) {
    if (getComputedStyle(box).overflowY === "visible") continue;
    const edges = box.getBoundingClientRect();
    [top, bottom] = [Math.max(top, edges.top), Math.min(bottom, edges.bottom)];
  }
  return { top, bottom };
}

function place(root, overlay) {
  const frame = frameOf(root) ?? root;
  const [screen, seen] = [frame.getBoundingClientRect(), visibleRange(frame)];
  const isQuestion = overlay.matches(".rps-question");
  const left = !isQuestion && frame.matches(".rps-arcade") ? MENU_BUTTON_PX : 0;
  overlay.style.left = `${screen.left + (screen.width + left) / 2}px`;
  overlay.style.setProperty("--screen-width", `${screen.width - left}px`);
  const top = Math.max(screen.top, seen.top) + MARGIN_PX;
  const room = Math.min(screen.bottom, seen.bottom) - MARGIN_PX - top - overlay.offsetHeight;
  overlay.style.top = `${top + (isQuestion ? room / 2 : 0)}px`;
  overlay.style.visibility = room < 0 ? "hidden" : ""; // its screen has scrolled out of sight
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
  // The browser clears toasts at the next click or input, so that they go even without a network.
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
