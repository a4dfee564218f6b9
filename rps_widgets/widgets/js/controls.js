// Sends clicks and forms to Python.

import { owns } from "./dom.js";
import { upload } from "./files.js";
import { share } from "./share.js";

// Fields are cut to this length, which Python still refuses, to stay within the limit on messages.
const MAX_FIELD_LENGTH = 20_000;

// Flashes a control at once, since Python's answer may be slow and a tap is too brief for
// `:active`.
function acknowledge(target) {
  if (target.matches(".rps-move, button")) target.animate({ opacity: [0.5, 1] }, 250);
}

function toggleFullScreen(root) {
  if (document.fullscreenElement) document.exitFullscreen();
  else root.requestFullscreen?.(); // an iPhone has none
  root.focus({ preventScroll: true }); // or the next Space would press this button again
}

function onClick(root, bridge, event, waited) {
  const target = event.target.closest("[data-rps-click]");
  if (owns(root, target)) {
    event.preventDefault();
    if (target.dataset.rpsUpload) upload(root, bridge, Number(target.dataset.rpsUpload));
    else if (target.dataset.rpsShare) share(root, bridge, target.dataset);
    else if ("rpsFullscreen" in target.dataset) toggleFullScreen(root);
    else bridge.send((bridge.lastClick = { click: target.dataset.rpsClick, waited }));
    acknowledge(target);
  }
  // Safari gives no focus to a clicked button, and the hot keys need it.
  if (!root.contains(document.activeElement)) root.focus({ preventScroll: true });
}

function onSubmit(root, bridge, event) {
  if (!owns(root, event.target)) return;
  event.preventDefault();
  const entries = [...new FormData(event.target, event.submitter)];
  const fields = Object.fromEntries(
    entries.map(([name, text]) => [name, text.slice(0, MAX_FIELD_LENGTH).toWellFormed()]),
  );
  bridge.send({ form: event.target.dataset.rpsForm, fields });
}

export function listenToControls(root, bridge) {
  const listeners = { click: onClick, submit: onSubmit };
  // A reaction time is measured here, since the network's delay is no part of it.
  let shownAt = performance.now();
  bridge.onChange("news", () => (shownAt = performance.now()));
  // A dead socket swallows clicks. One that names its turn and game after an @ is safe to send again.
  bridge.onReconnect(() => /@\d/.test(bridge.lastClick?.click) && bridge.send(bridge.lastClick));
  for (const [type, listener] of Object.entries(listeners)) {
    const onEvent = (event) => listener(root, bridge, event, Math.round(performance.now() - shownAt));
    root.addEventListener(type, onEvent, { signal: bridge.signal });
  }
}
