// The browser's half of bridge.py. It knows no rule of any game.
// bridge.py puts the other scripts of this folder in front of this one.

function addStylesheets(stylesheets) {
  for (const [name, css] of Object.entries(stylesheets)) {
    const id = `rps-${name.replace(/\W/g, "-")}-css`;
    const style = document.getElementById(id) ?? document.createElement("style");
    if (style.textContent !== css) document.head.append(Object.assign(style, { id, textContent: css }));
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
    for (const animation of element.getAnimations()) animation.currentTime = 0;
  }
}

function onMessage(root, model, message) {
  // A game that is shown twice gets each message twice: only the view in use answers.
  if (message.type === "download" && root.contains(document.activeElement)) download(message);
  if (message.type === "remember") remember(model, message.text);
  if (message.type === "exit") {
    root.setAttribute("aria-label", message.goodbye); // read out when the root gets the focus
    // The focused button is about to go, and the next key must not fall through to the page.
    if (root.contains(document.activeElement)) root.focus({ preventScroll: true });
    root.dispatchEvent(new CustomEvent("rps-exit", { bubbles: true }));
  }
}

function connect(root, model, status, signal) {
  const refocus = keepFocus(root, signal);
  const decorate = () => {
    setAttributes(root, model.get("fixed_attributes"));
    setAttributes(root, model.get("live_attributes"));
    fillLinks(root);
    refocus();
  };
  // The other widgets are drawn one by one, some of them after the bridge.
  const arrivals = new MutationObserver(decorate);
  arrivals.observe(root, { childList: true, subtree: true });
  signal.addEventListener("abort", () => arrivals.disconnect());
  decorate();

  root.tabIndex = -1;
  shareFocus(root, signal);
  // This listener outlives the bridge, so a second X after Exit does not cut the cell.
  root.addEventListener("keydown", (event) => onKey(root, event));
  root.addEventListener("click", (event) => onClick(root, model, event), { signal });
  root.addEventListener("submit", (event) => onSubmit(root, model, event), { signal });
  model.on("change:live_attributes", decorate);
  model.on("change:news", () => (status.textContent = model.get("news")));
  model.on("change:reveals", () => replayAnimations(root));
  model.on("msg:custom", (message) => onMessage(root, model, message));
  recall(model);
  followAddress(root, model, signal);
  if (!root.parentElement.closest(".rps-screen")) watchConnection(signal);
  root.dispatchEvent(new CustomEvent("rps-ready", { bubbles: true }));
}

export default {
  render({ model, el, signal }) {
    addStylesheets(model.get("stylesheets"));
    model.on("change:stylesheets", () => addStylesheets(model.get("stylesheets")));
    el.setAttribute("role", "status");
    // A view is rendered before it is put into its box, and the box before it is on the page.
    const findScreen = () => {
      const root = el.isConnected && el.closest(".rps-screen");
      if (root) connect(root, model, el, signal);
      else if (!signal.aborted) requestAnimationFrame(findScreen);
    };
    findScreen();
  },
};
