// Hands out workers that no bot has touched. Each is restored from one snapshot of Python's memory.

const AT_START = ["bot-worker.js", "runtime.bin", "stdlib.bin", "app.bin", "rest.bin"];
const FETCH_TIMEOUT_MS = 120_000;

// A worker from a data: URL has an origin of its own, so a bot cannot reach the site's storage.
const BOOTSTRAP = `
  onmessage = ({ data }) =>
    import(data.script).then((module) => module.start(data)).catch(reportError);`;
const asUrl = (script) =>
  `data:text/javascript,${encodeURIComponent(`${script}\n//# sourceURL=bot-worker.js`)}`;

const FILES = JSON.parse(document.getElementById("files").text);
const downloads = new Map();

export class DownloadError extends Error {}

async function fetchFile(name) {
  const { url, size } = FILES[name];
  const reply = await fetch(url, { signal: AbortSignal.timeout(FETCH_TIMEOUT_MS) });
  const bytes = await reply.arrayBuffer();
  if (bytes.byteLength !== size) throw new Error(`${url} arrived damaged`);
  navigator.serviceWorker?.ready.then(({ active }) => active.postMessage(url)); // to keep it
  return bytes;
}

// Returns the bytes by name. A file that fails is left out, and is tried again the next time.
export async function download(names) {
  const start = (name) => fetchFile(name).catch(() => void downloads.delete(name));
  for (const name of names) if (!downloads.has(name)) downloads.set(name, start(name));
  const all = await Promise.all(names.map(async (name) => [name, await downloads.get(name)]));
  return Object.fromEntries(all.filter(([, bytes]) => bytes));
}

// Promises a new worker, and the message in which it says that it is ready.
function startWorker(order) {
  const worker = new Worker(asUrl(BOOTSTRAP), { type: "module" });
  worker.postMessage(order);
  return new Promise((resolve, reject) => {
    worker.onmessage = ({ data }) => resolve({ worker, data });
    worker.onerror = ({ message }) => {
      worker.terminate();
      reject(new Error(message));
    };
  });
}

// The worker that makes the snapshot is ended before any other starts, and is given no bot.
async function makeImage() {
  const files = await download(AT_START);
  if (AT_START.some((name) => !files[name])) throw new DownloadError();
  const script = asUrl(new TextDecoder().decode(files["bot-worker.js"]));
  const { worker, data } = await startWorker({ script, files });
  worker.terminate();
  return { script, image: data };
}

let making; // the page keeps the image, and each worker gets a copy

async function restoreWorker(role) {
  making ??= makeImage().catch((error) => {
    making = null; // the next worker tries again
    throw error;
  });
  return (await startWorker({ ...(await making), role })).worker;
}

export class FreshWorkers {
  // `role` is one of the `ROLES` in bot-worker.js.
  constructor(role) {
    this.role = role;
    this.spare = null;
  }

  // Starts the next worker ahead of need. That takes a core for a moment, so the caller says when.
  keepSpare() {
    this.spare ??= restoreWorker(this.role).catch(console.warn);
  }

  // Promises a worker that is ready. It is the caller's alone, who must terminate it.
  async take() {
    const { spare } = this;
    this.spare = null;
    return (await spare) ?? restoreWorker(this.role);
  }
}
