// The bot's own worker. It has no origin, so the page hands it every file.

import { BOT_ENVIRONMENT, limitMemory } from "./portable/python.js";
import { gunzip, startPython } from "./python.js";

const shareOfMemory = limitMemory();
const files = {};

function fetchPart(name) {
  if (!files[name]) postMessage({ type: "ended", cause: "download" });
  return new Uint8Array(files[name] ?? []);
}

async function start() {
  const unzipped = (name) => gunzip(new Response(files[name]).body);
  const ignore = () => {};
  const streams = { stdin: () => null, stdout: ignore, stderr: ignore };
  const options = { env: BOT_ENVIRONMENT, indexURL: "file:///", ...streams };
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
    const isSpent = shareOfMemory() > 1 / 4 && JSON.parse(data.text).type === "Mark";
    postMessage({ type: isSpent ? "spent" : "idle" });
  } catch (error) {
    console.warn(error);
    postMessage({ type: "ended", cause: "crash" });
  }
}
