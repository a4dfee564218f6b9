// Clicks, keys, forms and the focus.

// One screen can hold another, which has a bridge of its own.
const owns = (root, element) => element?.closest(".rps-screen") === root;
const ownElements = (root, selector) =>
  [...root.querySelectorAll(selector)].filter((element) => owns(root, element));

function hotKeyTarget(root, event) {
  // On a French keyboard the digits need Shift, so the key's place counts as well.
  const key = (event.code.match(/^Digit(\d)$/)?.[1] ?? event.key).toUpperCase();
  return ownElements(root, "[aria-keyshortcuts]").find(
    (element) => element.getAttribute("aria-keyshortcuts").toUpperCase() === key,
  );
}

const wayForward = (root) => ownElements(root, ".rps-primary[data-rps-click]")[0];

function keyTarget(root, event) {
  if (event.key === "Enter" && event.target === root) return wayForward(root);
  if (event.key === "Enter" || event.key === " ") return event.target.closest("[data-rps-click]");
  return hotKeyTarget(root, event);
}

function onKey(root, event) {
  // JupyterLab would take the key: X cuts the cell, Ctrl+Enter runs it and drops the game.
  // The browser's own shortcuts need no listener, so they go on working.
  event.stopPropagation();
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("input, textarea, select")) return; // typing is no hot key
  const target = keyTarget(root, event);
  if (!target) return;
  event.preventDefault();
  if (!event.repeat) target.click();
}

// The answer may be far away, and a tap or a key is too brief for `:active`.
function acknowledge(target) {
  if (target.matches(".rps-move, button")) target.animate({ opacity: [0.5, 1] }, 250);
}

function onClick(root, model, event) {
  const target = event.target.closest("[data-rps-click]");
  if (owns(root, target)) {
    event.preventDefault();
    // The second half of a double click would land on the next scene's button.
    const again = event.detail > 1 && target.matches(".rps-primary");
    if (target.dataset.rpsUpload) upload(root, model, Number(target.dataset.rpsUpload));
    else if (!again) model.send({ click: target.dataset.rpsClick });
    acknowledge(target);
  }
  // Safari gives no focus to a clicked button, and the hot keys need it.
  if (!root.contains(document.activeElement)) root.focus({ preventScroll: true });
}

function onSubmit(root, model, event) {
  if (!owns(root, event.target)) return;
  event.preventDefault();
  const fields = Object.fromEntries(new FormData(event.target, event.submitter));
  model.send({ form: event.target.dataset.rpsForm, fields });
}

// A screen that only frames pages hands the focus to the one on show, for its hot keys.
function shareFocus(root, signal) {
  const passOn = () => {
    const pages = root.querySelectorAll(":scope > .rps-pages > .rps-screen");
    [...pages].find((page) => page.checkVisibility())?.focus({ preventScroll: true });
  };
  root.addEventListener("focus", passOn, { signal });
  const frame = root.parentElement.closest(".rps-screen");
  if (frame && document.activeElement === frame) root.focus({ preventScroll: true });
}

// A control that had the focus may be gone or hidden now, and the keys must stay with the game.
// The focus passes to the same button in the new drawing, or else to the screen itself.
function keepFocus(root, signal) {
  let focused = null;
  const onFocus = (event) => (focused = owns(root, event.target) ? event.target : null);
  root.addEventListener("focusin", onFocus, { signal });
  root.addEventListener("focusout", (event) => event.relatedTarget && (focused = null), { signal });
  const visible = (element) => element.checkVisibility({ visibilityProperty: true });
  const name = (element) => element.dataset.rpsClick?.split("@")[0];
  return () => {
    if (!focused || visible(focused)) return;
    const lost = focused;
    focused = null;
    const buttons = ownElements(root, "[data-rps-click]");
    const heir = buttons.find((button) => name(button) === name(lost) && visible(button));
    (heir ?? root).focus({ preventScroll: true });
  };
}
