// Sends clicks to Python.

import { owns } from "./dom.js";

// Flashes a control at once, since Python's answer may be slow and a tap is too brief for
// `:active`.
function acknowledge(target) {
  if (target.matches(".rps-move, button")) target.animate({ opacity: [0.5, 1] }, 250);
}

// A control that has one of the `actions` in its dataset does that in the browser instead.
export function listenForClicks(root, bridge, actions = {}) {
  // A reaction time is measured here, since the network's delay is not part of it.
  let [shownAt, lastClick] = [performance.now(), null];
  bridge.onChange("news", () => (shownAt = performance.now()));
  // A dead socket swallows clicks. One that names its turn and game after an @ is safe to send again.
  bridge.onReconnect(() => /@\d/.test(lastClick?.click) && bridge.send(lastClick));
  const press = (control) => {
    const action = Object.keys(actions).find((name) => name in control.dataset);
    const waited = Math.round(performance.now() - shownAt);
    if (action) actions[action](control.dataset);
    else bridge.send((lastClick = { click: control.dataset.rpsClick, waited }));
    acknowledge(control);
  };
  const onClick = (event) => {
    const control = event.target.closest("[data-rps-click]");
    if (owns(root, control)) {
      event.preventDefault();
      press(control);
    }
    // Safari gives no focus to a clicked button, and the hot keys need it.
    if (!root.contains(document.activeElement)) root.focus({ preventScroll: true });
  };
  root.addEventListener("click", onClick, { signal: bridge.signal });
}
