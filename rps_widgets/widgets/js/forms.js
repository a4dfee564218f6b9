// Sends forms to Python.

import { owns } from "./dom.js";

// Fields are cut to this length, which Python still refuses, to stay within the limit on messages.
const MAX_FIELD_LENGTH = 20_000;
const PAUSE_MS = 1000;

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
  // So that nothing typed is lost, a `data-rps-eager` form is also sent when a changed field is left,
  // and at a pause in typing.
  let timer;
  const onEdit = ({ target, type }) => {
    const form = owns(root, target) && target.closest("[data-rps-eager]");
    if (!form) return;
    clearTimeout(timer);
    if (type === "change") form.requestSubmit();
    else timer = setTimeout(() => form.requestSubmit(), PAUSE_MS);
  };
  for (const type of ["input", "change"]) root.addEventListener(type, onEdit, { signal: bridge.signal });
}
