// The browser's storage: one text that all tabs share, and one for this tab alone.

import { isInNotebook, oncePerPage, pageConfig } from "./dom.js";

// Texts are cut to this length, which Python still refuses, to stay within the limit on messages.
const MAX_TEXT_LENGTH = 200_001;

// On a JupyterHub all users share one origin, so the server's path is part of the name.
export const keyFor = (name) => `rps_widgets ${pageConfig().baseUrl ?? ""} ${name}`;
export const tabKeyFor = (name) => keyFor(`${location.pathname} ${name}`);

// A browser can be set to refuse storage. The game then goes on without a memory.
function withStorage(area, use) {
  try {
    return use(window[area]);
  } catch (error) {
    console.warn("rps_widgets cannot use this browser's storage", error);
    return null;
  }
}

export const read = (area, key) =>
  (withStorage(area, (all) => all.getItem(key)) ?? "").slice(0, MAX_TEXT_LENGTH);

// Returns whether the browser took the text.
export function write(area, key, text) {
  withStorage(area, (all) => (text ? all.setItem(key, text) : all.removeItem(key)));
  return read(area, key) === text.slice(0, MAX_TEXT_LENGTH);
}

// Returns a function that writes under `key`, and tells Python when that starts or stops failing.
export function reportingWriter(bridge, area, key) {
  let wasSaved = null;
  return (text) => {
    const saved = write(area, key, text);
    if (saved !== wasSaved) bridge.send({ saved });
    wasSaved = saved;
  };
}

export function connectSharedMemory(root, bridge) {
  if (!bridge.get("memory")) return;
  const key = keyFor(bridge.get("memory"));
  const save = reportingWriter(bridge, "localStorage", key);
  const noteKey = `${key} (note)`;
  let known = read("localStorage", key);
  let isFromOtherTab = false;
  const report = (event) => bridge.send({ [event]: known, note: read("localStorage", noteKey) });
  const reportChange = () => {
    const stored = read("localStorage", key);
    if (stored === known) return;
    [known, isFromOtherTab] = [stored, true];
    report("other_tab");
  };
  report("recall");
  bridge.onMessage("remember", ({ text, note, replaces }) => {
    if (read("localStorage", key) !== text) {
      reportChange();
      // Python sent this before it heard of another tab's save, which must not be lost unasked.
      if (isFromOtherTab && replaces !== known) return;
    }
    write("localStorage", noteKey, note); // first, since other tabs look when the text changes
    save(text);
    [known, isFromOtherTab] = [read("localStorage", key), false];
    // Safari otherwise clears a site's storage after a week without a visit.
    oncePerPage("rpsPersist", () => navigator.storage?.persist?.().catch(console.warn));
  });
  addEventListener("storage", reportChange, { signal: bridge.signal });
  // A phone's sleeping tab can miss that event, so each click checks the storage first.
  root.addEventListener("click", reportChange, { signal: bridge.signal, capture: true });
  bridge.onReconnect(() => {
    reportChange();
    if (isFromOtherTab) report("other_tab");
    else bridge.send({ resend: "memory" });
  });
}

// A notebook does not need this: its kernel outlives a reload, and its game with it.
export function connectTabMemory(bridge) {
  if (!bridge.get("tab_memory") || isInNotebook()) return;
  const key = tabKeyFor(bridge.get("tab_memory"));
  // Beside a shared save this text is mostly settings, whose loss is not worth a warning.
  const save = bridge.get("memory")
    ? (text) => write("sessionStorage", key, text)
    : reportingWriter(bridge, "sessionStorage", key);
  let text = read("sessionStorage", key);
  bridge.send({ recall_tab: text });
  bridge.onChange("tab_edit", () => {
    const [kept, added] = bridge.get("tab_edit");
    text = text.slice(0, kept) + added;
    save(text);
  });
  bridge.onReconnect(() => bridge.send({ resend: "tab_memory" }));
}
