// The bot's own worker. It has no origin, so the page hands it every file.

import { gunzip, startPython } from "./python.js";

const MAX_MEMORY_BYTES = 1e9; // as in marking
const PAGE_BYTES = 65536;
// With this seed, a set of "rock", "paper" and "scissors" has the order that it has in marking.
const env = { PYTHONHASHSEED: "6" };

// Python then raises MemoryError at the bot's line, long before the browser ends the whole tab.
let memoryBytes = 0;
const { grow } = WebAssembly.Memory.prototype;
WebAssembly.Memory.prototype.grow = function growWithinLimit(pages) {
  memoryBytes = this.buffer.byteLength + pages * PAGE_BYTES;
  if (memoryBytes > MAX_MEMORY_BYTES) throw new RangeError();
  return grow.call(this, pages);
};

const files = {};

function fetchPart(name) {
  if (!files[name]) postMessage({ type: "ended", cause: "download" });
  return new Uint8Array(files[name] ?? []);
}

async function start() {
  const unzipped = (name) => gunzip(new Response(files[name]).body);
  const ignore = () => {};
  const options = { env, indexURL: "file:///", stdin: () => null, stdout: ignore, stderr: ignore };
  const pyodide = await startPython(unzipped, fetchPart, options);
  const answer = (text) => postMessage({ type: "answer", text });
  const tick = (seconds) => postMessage({ type: "tick", seconds });
  return pyodide.pyimport("rps_widgets.workshop.worker").Worker(answer, tick);
}

let python;

export async function receive({ data }) {
  Object.assign(files, data.files);
  try {
    python ??= start();
    const worker = await python;
    if (!data.text) return;
    postMessage({ type: "started" });
    worker.receive(data.text);
    // This memory never shrinks, so only a new worker can give it back.
    const isSpent = memoryBytes > MAX_MEMORY_BYTES / 4 && JSON.parse(data.text).type === "Mark";
    postMessage({ type: isSpent ? "spent" : "idle" });
  } catch (error) {
    console.warn(error);
    postMessage({ type: "ended", cause: "crash" });
  }
}
