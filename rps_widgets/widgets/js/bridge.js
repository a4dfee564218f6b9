// The browser's half of bridge.py: clicks, keys and ARIA. It knows no rule of any game.

import { onRestored, watchConnection } from "./connection.js";
import { listenForClicks } from "./clicks.js";
import { isOnVoila, oncePerPage, ownElements } from "./dom.js";
import { download } from "./files.js";
import { keepFocus, shareFocus } from "./focus.js";
import { listenForKeys } from "./keys.js";
import { floatOverlays } from "./overlays.js";
import { ignoreSecondTaps } from "./taps.js";

// Returns the Python bridge as the other scripts see it. Their listeners end with `signal`.
function wrap(model, signal) {
  const manager = model.widget_manager;
  const on = (event, listener) => {
    model.on(event, listener);
    signal.addEventListener("abort", () => model.off(event, listener));
  };
  return {
    manager,
    signal,
    id: model.model_id,
    isLive: Boolean(model.comm), // a widget that is drawn from a notebook's saved state has none
    get: (trait) => model.get(trait),
    send: (message, buffers) => model.send(message, undefined, buffers),
    onChange: (trait, listener) => on(`change:${trait}`, listener),
    onMessage: (type, listener) =>
      on("msg:custom", (message, buffers) => message.type === type && listener(message, buffers)),
    onReconnect: (listener) => onRestored(manager, listener, signal),
  };
}

function addStylesheets(stylesheets) {
  for (const [name, css] of Object.entries(stylesheets)) {
    const id = `rps-${name.replace(/\W/g, "-")}-css`;
    const style = document.getElementById(id) ?? document.createElement("style");
    if (style.textContent === css) continue;
    document.head.append(Object.assign(style, { id, textContent: css }));
  }
}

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

function replayAnimations(root) {
  for (const element of ownElements(root, ".rps-reveal")) {
    element.classList.add("rps-revealing");
    // The stylesheet keeps a finished animation in place, so that it can be started again.
    // That waits for the frame, or the browser would work out all styles twice.
    requestAnimationFrame(() => element.getAnimations().forEach((animation) => (animation.currentTime = 0)));
  }
}

// Scrolls new `.rps-scroll-to` elements into view, so that their button is seen to work.
function scrollToArrivals(root) {
  const arrivals = [root, ...ownElements(root, ".rps-scroll-to")];
  for (const element of arrivals.filter((arrival) => arrival.matches(".rps-scroll-to"))) {
    element.classList.remove("rps-scroll-to");
    const block = element.dataset.rpsAlign ?? "nearest";
    // Its widgets are drawn one by one, so it is followed as it grows, until the person takes over.
    const growth = new ResizeObserver(() => element.scrollIntoView({ block }));
    growth.observe(element);
    for (const type of ["pointerdown", "wheel", "keydown"]) {
      addEventListener(type, () => growth.disconnect(), { capture: true, once: true });
    }
  }
}

function decorateEachDrawing(root, bridge, decorateMore) {
  const [refocus, float] = [keepFocus(root, bridge.signal), floatOverlays(root, bridge.signal)];
  const decorate = () => {
    setAttributes(root, bridge.get("steady_attributes"));
    setAttributes(root, bridge.get("live_attributes"));
    decorateMore?.();
    refocus();
    float();
    scrollToArrivals(root);
  };
  // The other widgets are drawn one by one, some of them after the bridge.
  const arrivals = new MutationObserver(decorate);
  arrivals.observe(root, { childList: true, subtree: true });
  bridge.signal.addEventListener("abort", () => arrivals.disconnect());
  bridge.onChange("steady_attributes", decorate);
  bridge.onChange("live_attributes", decorate);
  decorate();
}

function sayGoodbye(root) {
  // The focused button is about to go, and the next key must not fall through to the page.
  if (root.contains(document.activeElement)) root.focus({ preventScroll: true });
  // The dashboard frees its kernel at this event, so it waits for the kernel's last drawing.
  const drawing = new MutationObserver(() => {
    if (!root.querySelector(":scope > .rps-goodbye")) return;
    drawing.disconnect();
    root.dispatchEvent(new CustomEvent("rps-exit", { bubbles: true }));
  });
  drawing.observe(root, { childList: true, subtree: true, attributeFilter: ["class"] });
}

// An exported page draws the game as it was saved, and no kernel would answer a click.
function showAsPicture(root, bridge) {
  root.tabIndex = -1; // the stylesheet hides a screen until then
  const note = document.createElement("p");
  note.className = "widget-label rps-unsaved";
  note.textContent = "This page is not live. Run the notebook to play.";
  if (!root.parentElement.closest(".rps-screen")) root.append(note); // once for a whole arcade
  const freeze = () => {
    setAttributes(root, bridge.get("steady_attributes"));
    setAttributes(root, bridge.get("live_attributes"));
    for (const child of root.children) child.inert = child !== note;
  };
  new MutationObserver(freeze).observe(root, { childList: true, subtree: true });
  freeze();
}

export function connect(root, bridge, status, { decorate, actions } = {}) {
  root.tabIndex = -1;
  shareFocus(root, bridge.signal);
  decorateEachDrawing(root, bridge, decorate);
  listenForKeys(root, bridge.signal);
  listenForClicks(root, bridge, actions);
  bridge.onChange("news", () => (status.textContent = bridge.get("news")));
  bridge.onChange("reveals", () => replayAnimations(root));
  bridge.onMessage("exit", () => sayGoodbye(root));
  // A game that is shown twice gets each message twice: only the view in use answers.
  bridge.onMessage("download", (...file) => root.contains(document.activeElement) && download(...file));
  // Python resends the screen after a reconnect, because on a slow connection ipywidgets fetches
  // only the widgets that it lacks.
  bridge.onReconnect(() => bridge.send({ resend: "screen" }));
  oncePerPage("rpsTaps", ignoreSecondTaps);
  if (isOnVoila()) oncePerPage("rpsWatch", () => watchConnection(bridge.manager));
}

// Returns what anywidget runs. It calls `connectScreen` once the screen is on the page.
export const widget = (connectScreen) => ({
  async render({ model, el }) {
    const view = new AbortController(); // anywidget 0.9, which Colab has, passes no signal
    const { signal } = view;
    const bridge = wrap(await model.widget_manager.get_model(model.get("bridge_id")), signal);
    addStylesheets(bridge.get("stylesheets"));
    bridge.onChange("stylesheets", () => addStylesheets(bridge.get("stylesheets")));
    el.setAttribute("role", "status");
    // A view is rendered before it is put into its box, and the box before it is on the page.
    const findScreen = () => {
      const root = el.isConnected && el.closest(".rps-screen");
      if (root) {
        (bridge.isLive ? connectScreen : showAsPicture)(root, bridge, el);
        root.dispatchEvent(new CustomEvent("rps-ready", { bubbles: true }));
      } else if (!signal.aborted) requestAnimationFrame(findScreen);
    };
    findScreen();
    return () => view.abort();
  },
});

export default widget(connect);
