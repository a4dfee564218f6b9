// The page: it starts the worker, shows how far that has come, and keeps early taps for the game.

const element = (id) => document.getElementById(id);
const FILES = JSON.parse(element("files").text);
const [preview, live, notice] = ["preview", "live", "notice"].map(element);
const folder = new URL(".", location).pathname;

// The games keep their saves under this path, so that two sites on one host do not share them.
element("jupyter-config-data").text = JSON.stringify({ baseUrl: folder });

const megabytes = (bytes) => (bytes / 1e6).toFixed(1);

function say(words, share = null) {
  notice.hidden = !words;
  element("words").textContent = words;
  if (share === null) element("bar").removeAttribute("value");
  else element("bar").value = share;
}

function fail(error) {
  console.error(error);
  const isRunning = !preview.isConnected;
  // Code that is nested deeply enough ends Python while it is only being read.
  const isLinked = location.hash.startsWith("#workshop/");
  const stopped = isLinked ? "This link has stopped the page. If it does so again, ask for a new one." : "The game has stopped.";
  say(isRunning ? stopped : "The game could not be loaded. Are you online?");
  notice.dataset.failed = "";
  worker.onmessage = null;
}

// Early taps

const earlyTaps = []; // the selector of each control

function noteTap(control) {
  const name = control.dataset.rpsClick;
  earlyTaps.push(name ? `[data-rps-click="${name}"]` : `.${[...control.classList].at(-1)}`);
  control.animate({ opacity: [0.4, 1] }, 400);
  const taps = earlyTaps.length === 1 ? "Your tap" : `Your ${earlyTaps.length} taps`;
  element("taps").textContent = `${taps} will be played once it is ready.`;
}

preview.hidden = !["", "#classic"].includes(location.hash);
preview.addEventListener("click", (event) => {
  const control = event.target.closest("[data-rps-click], button");
  event.preventDefault();
  if (control) noteTap(control);
});
addEventListener("keydown", ({ key, repeat, ctrlKey, metaKey, altKey }) => {
  if (repeat || ctrlKey || metaKey || altKey || !preview.checkVisibility()) return;
  preview.querySelector(`[aria-keyshortcuts="${CSS.escape(key)}" i]`)?.click();
});

// The arcade and its first page each say when they are ready.
live.addEventListener("rps-ready", () => {
  const firstPage = live.querySelector(".rps-arcade[tabindex] .rps-screen[tabindex]");
  if (preview.isConnected && firstPage) goLive();
});

function goLive() {
  preview.remove();
  element("taps").remove();
  say("");
  live.querySelector(".rps-arcade").focus({ preventScroll: true });
  for (const selector of earlyTaps) live.querySelector(selector)?.click();
  keepForNextVisit().catch(console.warn); // only now, so that it does not slow the first round
}

// The files for offline play come first, since there may be no room for the image too.
async function keepForNextVisit() {
  const image = newImage;
  newImage = null;
  if (!(await navigator.serviceWorker?.register("service-worker.js")) || !image) return;
  await navigator.serviceWorker.ready;
  const buffers = Object.values(image).map(({ buffer }) => buffer);
  newWorker().postMessage({ files: FILES, image }, buffers);
}

element("reload").onclick = () => location.reload();

// The worker

const newWorker = () => new Worker(FILES["worker.js"].url, { type: "module" });
const worker = newWorker();
let newImage; // what the worker has made, if it found none kept
let receiver; // the promise of the function that takes a widget's message

const handlers = {
  // The manager is fetched only now, so that it does not hold up Python's own files.
  importing() {
    receiver ??= import(`./${FILES["manager.js"].url}`).then(({ connect }) => connect(worker, live));
    receiver.catch(fail);
  },
  image: ({ image }) => (newImage = image),
  progress({ loaded, total }) {
    if (loaded < total) say(`Loading: ${megabytes(loaded)} of ${megabytes(total)} MB`, loaded / total);
    else say("Starting Python…");
  },
  fetching: ({ title, size }) => say(`Fetching ${title} (${megabytes(size)} MB)…`),
  fetched({ url }) {
    say("");
    if (!url) return; // the game says what has failed
    // The service worker may not have seen that request, on a first visit.
    navigator.serviceWorker?.ready.then(({ active }) => active.postMessage(url));
  },
  widgets({ messages }) {
    receiver = receiver.then(async (receive) => {
      for (const message of messages) await receive(message);
      return receive;
    });
    receiver.catch(fail);
  },
};

worker.onerror = fail;
worker.onmessage = ({ data }) => handlers[data.type](data);
worker.postMessage({ files: FILES });
