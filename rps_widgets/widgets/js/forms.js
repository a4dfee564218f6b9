// Sends forms to Python.

import { owns } from "./dom.js";

// Fields are cut to this length, which Python still refuses, to stay within the limit on messages.
const MAX_FIELD_LENGTH = 20_000;

function onSubmit(root, bridge, event) {
  if (!owns(root, event.target)) return;
  event.preventDefault();
  const entries = [...new FormData(event.target, event.submitter)];
  const fields = Object.fromEntries(
    entries.map(([name, text]) => [name, text.slice(0, MAX_FIELD_LENGTH).toWellFormed()]),
  );
  bridge.send({ form: event.target.dataset.rpsForm, fields });
}

export function listenToForms(root, bridge) {
  const listener = (event) => onSubmit(root, bridge, event);
  root.addEventListener("submit", listener, { signal: bridge.signal });
  // A `data-rps-eager` form is also sent when a changed field is left, so that nothing typed is lost.
  const onChange = ({ target }) => owns(root, target) && target.closest("[data-rps-eager]")?.requestSubmit();
  root.addEventListener("change", onChange, { signal: bridge.signal });
}
