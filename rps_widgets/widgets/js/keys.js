// Hot keys, and Enter and Space on elements that are not real buttons.

import { clickName, frameOf, isWholePage, oncePerPage, ownElements, pageOnShow } from "./dom.js";

// Returns the screens that a key applies to: the arcade and its page, whichever has the focus.
function screensAround(root) {
  const frame = frameOf(root);
  const screens = [root];
  for (let page = pageOnShow(root); page; page = pageOnShow(page)) screens.push(page);
  return frame && pageOnShow(frame) === root ? [...screens, frame] : screens;
}

// Returns the elements that a key may click. An open menu or question excludes all others.
function candidates(root, selector) {
  const screens = screensAround(root);
  const own = (wanted) => screens.flatMap((screen) => ownElements(screen, wanted));
  const [overlay] = [...own("nav:has(.rps-menu)"), ...own(".rps-question")];
  return overlay ? [...overlay.querySelectorAll(selector)] : own(selector);
}

function hotKeyTarget(root, event) {
  // On a French keyboard the digits need Shift, so the key's place counts as well.
  const key = (event.code.match(/^Digit(\d)$/)?.[1] ?? event.key).replace(" ", "Space");
  return candidates(root, "[aria-keyshortcuts]").find((element) =>
    element.getAttribute("aria-keyshortcuts").toUpperCase().split(" ").includes(key.toUpperCase()),
  );
}

// The control that a pointer has pressed last. It has the focus, but not by the keyboard's choice.
let pointedAt = null;

function keyTarget(root, event) {
  if (event.key === "Tab") pointedAt = null;
  const isOnNoControl = event.target === root || event.target === document.body;
  if (event.key === "Enter" && (isOnNoControl || clickName(event.target) === pointedAt)) {
    const [primary] = candidates(root, ".rps-primary[data-rps-click]");
    if (primary) return primary;
  }
  const control = event.target.closest("[data-rps-click]");
  if (event.key === "Enter" || (event.key === " " && control)) return control;
  return hotKeyTarget(root, event);
}

const savesNotebook = (event) => (event.ctrlKey || event.metaKey) && event.key === "s";

// Notebook 7 takes a key on its way down to the game, unless the focused element itself has this mark.
function markAsOurs(event) {
  if (!event.target.closest?.(".rps-screen")) return;
  event.target.toggleAttribute("data-lm-suppress-shortcuts", !savesNotebook(event));
}

function onKey(root, event) {
  if (savesNotebook(event)) return;
  // A notebook would take the key: X cuts the cell, Ctrl+Enter runs it and drops the game.
  // The browser's own shortcuts need no listener, so they go on working.
  event.stopPropagation();
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("input, textarea, select, [contenteditable]")) return; // the user is typing
  const target = keyTarget(root, event);
  if (!target) return;
  event.preventDefault();
  if (!event.repeat) target.click();
}

export function listenForKeys(root, signal) {
  // A new layout draws the bridge anew. This one handler lasts, so no key reaches the cell meanwhile.
  root.onkeydown = (event) => onKey(root, event);
  oncePerPage("rpsKeys", () => addEventListener("keydown", markAsOurs, { capture: true }));
  const onPointer = ({ target }) => (pointedAt = clickName(target.closest("button")) ?? null);
  root.addEventListener("pointerdown", onPointer, { signal });
  if (!isWholePage() || frameOf(root)) return;
  // A click on the page's margin moves the focus out of the game, and the keys must still work.
  const onStrayKey = (event) => event.target.contains(root) && onKey(root, event);
  document.body.addEventListener("keydown", onStrayKey, { signal });
}
