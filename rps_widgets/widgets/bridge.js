// The browser's half of bridge.py. It knows no rule of any game.
// `watchConnection` comes from connection.js, which bridge.py puts in front of this file.

function addStylesheets(stylesheets) {
  for (const [name, css] of Object.entries(stylesheets)) {
    const id = `rps-${name}-css`;
    const style = document.getElementById(id) ?? document.createElement("style");
    document.head.append(Object.assign(style, { id, textContent: css }));
  }
}

// One screen can hold another, which has a bridge of its own.
const owns = (root, element) => element?.closest(".rps-screen") === root;
const ownElements = (root, selector) =>
  [...root.querySelectorAll(selector)].filter((element) => owns(root, element));

function setAttributes(root, attributes) {
  for (const [selector, values] of Object.entries(attributes)) {
    const elements = selector === ":scope" ? [root] : ownElements(root, selector);
    for (const element of elements) {
      for (const [name, value] of Object.entries(values)) {
        if (element.getAttribute(name) !== value) element.setAttribute(name, value);
      }
    }
  }
}

function hotKeyTarget(root, event) {
  // On a French keyboard the digits need Shift, so the key's place counts as well.
  const key = (event.code.match(/^Digit(\d)$/)?.[1] ?? event.key).toUpperCase();
  return ownElements(root, "[aria-keyshortcuts]").find(
    (element) => element.getAttribute("aria-keyshortcuts") === key,
  );
}

function onKey(root, event) {
  // JupyterLab would take the key: X cuts the cell, Ctrl+Enter runs it and drops the game.
  // The browser's own shortcuts need no listener, so they go on working.
  event.stopPropagation();
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("input, textarea, select")) return; // typing is no hot key
  const presses = event.key === "Enter" || event.key === " ";
  const target = presses ? event.target.closest("[data-rps-click]") : hotKeyTarget(root, event);
  if (!target) return;
  event.preventDefault();
  if (!event.repeat) target.click();
}

function onClick(root, model, event) {
  const target = event.target.closest("[data-rps-click]");
  if (owns(root, target)) model.send({ click: target.dataset.rpsClick });
  // Safari gives no focus to a clicked button, and the hot keys need it.
  if (!root.contains(document.activeElement)) root.focus({ preventScroll: true });
}

function replayAnimations(root) {
  for (const element of ownElements(root, ".rps-reveal")) {
    element.classList.remove("rps-revealing");
    void element.offsetWidth; // a layout in between makes the browser start afresh
    element.classList.add("rps-revealing");
  }
}

function download({ filename, content }) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content]));
  link.download = filename;
  link.click();
  URL.revokeObjectURL(link.href);
}

function onMessage(root, message) {
  // A game that is shown twice gets each message twice: only the view in use answers.
  if (message.type === "download" && root.contains(document.activeElement)) download(message);
  if (message.type === "exit") {
    root.setAttribute("aria-label", message.goodbye); // read out when the root gets the focus
    // The focused button is about to go, and the next key must not fall through to the page.
    if (root.contains(document.activeElement)) root.focus({ preventScroll: true });
    root.dispatchEvent(new CustomEvent("rps-exit", { bubbles: true }));
  }
}

// A control that had the focus may be gone or hidden now, and the keys must stay with the game.
function keepFocus(root, signal) {
  let focused = null;
  root.addEventListener("focusin", (event) => (focused = event.target), { signal });
  root.addEventListener("focusout", (event) => event.relatedTarget && (focused = null), { signal });
  return () => {
    if (!focused || focused.checkVisibility({ visibilityProperty: true })) return;
    focused = null;
    root.focus({ preventScroll: true });
  };
}

function connect(root, model, status, signal) {
  const refocus = keepFocus(root, signal);
  const decorate = () => {
    setAttributes(root, model.get("fixed_attributes"));
    setAttributes(root, model.get("live_attributes"));
    refocus();
  };
  // The other widgets are drawn one by one, some of them after the bridge.
  const arrivals = new MutationObserver(decorate);
  arrivals.observe(root, { childList: true, subtree: true });
  signal.addEventListener("abort", () => arrivals.disconnect());
  decorate();

  root.tabIndex = -1;
  // This listener outlives the bridge, so a second X after Exit does not cut the cell.
  root.addEventListener("keydown", (event) => onKey(root, event));
  root.addEventListener("click", (event) => onClick(root, model, event), { signal });
  model.on("change:live_attributes", decorate);
  model.on("change:news", () => (status.textContent = model.get("news")));
  model.on("change:reveals", () => replayAnimations(root));
  model.on("msg:custom", (message) => onMessage(root, message));
  watchConnection(signal);
  root.dispatchEvent(new CustomEvent("rps-ready", { bubbles: true }));
}

export default {
  render({ model, el, signal }) {
    addStylesheets(model.get("stylesheets"));
    el.setAttribute("role", "status");
    // A view is rendered before it is put into its box, so wait until there is one around it.
    const findScreen = () => {
      const root = el.closest(".rps-screen");
      if (root) connect(root, model, el, signal);
      else if (!signal.aborted) requestAnimationFrame(findScreen);
    };
    findScreen();
  },
};
