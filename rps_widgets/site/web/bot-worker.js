// A bot's own worker. It has no origin, so the page hands it every file.
// The first one only makes an image: Python's memory and files. All others start from that image.

import { handIn } from "./hand-in-worker.js";
import { marker } from "./marker-worker.js";
import { limitMemory } from "./portable/python.js";
import { mountImage } from "./portable/worker.js";
import { HOME, ON_DEMAND_FOLDER, fetchOnDemand, loadPython, restoreSnapshot, unzip } from "./python.js";
import { START_FILES, bytesOf, decompress } from "./start-files.js";

const ignore = () => {};
const OPTIONS = { indexURL: "file:///", stdin: () => null, stdout: ignore, stderr: ignore };

// Each prepares a restored Python for one kind of work, and returns the handler of its messages.
const ROLES = { workshop, handIn, marker };

export async function start({ files, image, role }, port) {
  if (!image) {
    await proveIsolation();
    return port.postMessage({ type: "ready", image: await makeImage(files) });
  }
  limitMemory();
  delete self.Worker; // another worker would have no limit on its memory
  const post = (message) => port.postMessage(message);
  const archives = {};
  const receive = ROLES[role](await restore(image, archives, post), post);
  port.onmessage = async ({ data, ports }) => {
    Object.assign(archives, data.files);
    try {
      await receive(data, ports);
    } catch (error) {
      console.warn(error);
      post({ type: "ended", cause: "crash" });
    }
  };
  post({ type: "ready" });
}

// The frame's policy refuses even these requests, which would not leave the browser.
async function proveIsolation() {
  const script = URL.createObjectURL(new Blob([], { type: "text/javascript" }));
  const attempts = await Promise.allSettled([fetch("data:,"), import(script)]);
  if (origin !== "null" || attempts.some(({ status }) => status === "fulfilled")) {
    throw new Error("this browser does not keep a worker from the network");
  }
}

function workshop(pyodide, post) {
  const answer = (text) => post({ type: "answer", text });
  const tick = (seconds) => post({ type: "tick", seconds });
  const worker = pyodide.pyimport("rps_widgets.workshop.worker").BotWorker(answer, tick);
  return ({ text }) => {
    if (!text) return; // the message has only brought files
    post({ type: "started" });
    worker.receive(text);
    post({ type: "idle" });
  };
}

async function makeImage(files) {
  const open = (name) => bytesOf(decompress(new Response(files[name]).body));
  const [runtime, stdlib, ...archives] = await Promise.all(START_FILES.map(open));
  const pyodide = await loadPython(runtime, stdlib, { ...OPTIONS, _makeSnapshot: true });
  for (const archive of archives) unzip(pyodide, archive);
  fetchOnDemand(pyodide, (name) => new Uint8Array(files[name]));
  pyodide.runPython("import rps_widgets.site.snapshot; rps_widgets.site.snapshot.prepare()");
  return { runtime, stdlib, snapshot: pyodide.makeMemorySnapshot(), ...readFolders(pyodide.FS) };
}

// A snapshot holds no files. Returns them as `mountImage` takes them: trees, and all their bytes.
function readFolders(FS) {
  const contents = [];
  let size = 0;
  function read(path) {
    if (FS.isDir(FS.stat(path).mode)) {
      const names = FS.readdir(path).filter((name) => name !== "." && name !== "..");
      return Object.fromEntries(names.map((name) => [name, read(`${path}/${name}`)]));
    }
    const content = FS.readFile(path);
    const start = size;
    contents.push([content, start]);
    size += content.length;
    return [start, content.length];
  }
  const trees = [HOME, ON_DEMAND_FOLDER].map((folder) => [folder, read(folder)]);
  const bytes = new Uint8Array(size); // Safari cannot read a Blob in a worker without an origin
  for (const [content, start] of contents) bytes.set(content, start);
  return { trees, bytes };
}

async function restore({ runtime, stdlib, snapshot, trees, bytes }, archives, post) {
  const read = (start, size) => bytes.subarray(start, start + size);
  function fsInit(FS) {
    for (const [folder, tree] of trees) mountImage(FS, folder, tree, read);
  }
  const load = (options) => loadPython(runtime, stdlib, { ...OPTIONS, fsInit, ...options });
  const pyodide = await restoreSnapshot(load, snapshot);
  fetchOnDemand(pyodide, (name) => {
    if (!archives[name] && !name.startsWith("numpy")) return undefined; // only marking has these
    if (!archives[name]) post({ type: "ended", cause: "download" });
    return new Uint8Array(archives[name] ?? []);
  });
  return pyodide;
}
