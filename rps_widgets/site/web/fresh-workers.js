// Hands out workers that no bot has touched. Each is restored from one snapshot of Python's memory.

import { BOOTSTRAP, WorkerFrame, asUrl } from "./worker-frame.js";

export const NUMPY = ["numpy.bin", "numpy-rest.bin"];
const AT_START = ["bot-worker.js", "runtime.bin", "stdlib.bin", "app.bin", "games.bin", "rest.bin"];
const FETCH_TIMEOUT_MS = 120_000;
const START_TIMEOUT_MS = 180_000;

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

export async function downloadAll(names) {
  const files = await download(names);
  if (names.some((name) => !files[name])) throw new DownloadError();
  return files;
}

// `launch` starts a worker on a port, and returns the function that ends it.
// Promises the other port, with `terminate`, and the message in which the worker says it is ready.
function startWorker(launch) {
  const { port1: worker, port2 } = new MessageChannel();
  const end = launch(port2);
  worker.terminate = () => (end(), worker.close());
  return new Promise((resolve, reject) => {
    const fail = (text) => (worker.terminate(), reject(new Error(text)));
    const timer = setTimeout(fail, START_TIMEOUT_MS, "a worker did not start");
    worker.onmessage = ({ data }) => {
      clearTimeout(timer);
      worker.onmessage = null;
      if (data.type === "ready") resolve({ worker, data });
      else fail(data.text);
    };
  });
}

// The worker that makes the snapshot is ended before any other starts, and is given no bot.
async function prepare() {
  const frame = new WorkerFrame();
  try {
    const [files] = await Promise.all([downloadAll(AT_START), frame.loaded]);
    const script = asUrl(new TextDecoder().decode(files["bot-worker.js"]));
    const { worker, data } = await startWorker((port) => frame.start({ script, files }, port));
    const values = { script, image: data.image };
    await frame.ask({ type: "keep", values }); // each worker gets a copy
    worker.terminate();
    return { frame, values };
  } catch (error) {
    frame.element.remove();
    preparing = null; // the next worker tries again
    throw error;
  }
}

let preparing;

async function restoreWorker(role) {
  const prepared = (preparing ??= prepare());
  const { frame } = await prepared;
  if (await frame.isAlive()) {
    return Object.assign((await startWorker((port) => frame.start({ role }, port))).worker, { frame });
  }
  if (preparing === prepared) preparing = null;
  return restoreWorker(role);
}

// Promises a worker for our own code. It runs outside the frame, so it outlives any bot's crash.
export async function trustedWorker(role) {
  const { values } = await (preparing ??= prepare());
  function launch(port) {
    const worker = new Worker(BOOTSTRAP, { type: "module" });
    worker.postMessage({ ...values, role }, [port]);
    return () => worker.terminate();
  }
  return (await startWorker(launch)).worker;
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
    const worker = await spare;
    if (await worker?.frame.isAlive()) return worker;
    worker?.terminate();
    return restoreWorker(this.role);
  }
}
