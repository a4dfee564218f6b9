// Finding a screen's own elements, and what kind of page it is on.

// One screen can hold another, which has a bridge of its own.
export const owns = (root, element) => element?.closest(".rps-screen") === root;

export const ownElements = (root, selector) =>
  [...root.querySelectorAll(selector)].filter((element) => owns(root, element));

// Returns what a control sends, without the turn. A redrawn control has the same name.
export const clickName = (control) => control?.dataset.rpsClick?.split("@")[0];

// Returns the screen that holds this one, as the arcade holds a game, or null.
export const frameOf = (root) => root.parentElement?.closest(".rps-screen") ?? null;

// Returns the screen within this one that gets the keys: an arcade's page, or an arena's finale.
export const pageOnShow = (root) =>
  [...root.querySelectorAll(":scope > .rps-has-keys > .rps-screen")].find((page) =>
    page.checkVisibility(),
  );

export const isOnVoila = () => Boolean(document.body.dataset.voila);

// Under our own template and on the static site, the game is all there is on the page.
export const isWholePage = () => document.body.classList.contains("rps-page");

// In a notebook, the address is JupyterLab's and the game outlives a reload.
export const isInNotebook = () => !isOnVoila() && !isWholePage();

export function pageConfig() {
  return JSON.parse(document.getElementById("jupyter-config-data")?.text ?? "{}");
}

// Each screen runs its own copy of these scripts, and a page needs some of their work only once.
export function oncePerPage(name, work) {
  const marks = document.documentElement.dataset;
  if (marks[name]) return;
  marks[name] = "done";
  work();
}
