// The worker: it downloads Python, starts the arcade, and passes the widgets' messages on.

import { loadPyodide } from "pyodide";
import createPyodideModule from "pyodide/pyodide.asm.mjs";

const AT_START = ["runtime.bin", "stdlib.bin", "app.bin"];
const ON_DEMAND_TIMEOUT_MS = 60_000; // no tap is answered meanwhile
const NO_PACKAGES = { info: { abi_version: "2026_0", python: "3.14" }, packages: {} };

// Returns a function that downloads and decompresses a file, and reports the bytes of all so far.
function downloader(files) {
  const total = AT_START.reduce((sum, name) => sum + files[name].size, 0);
  let loaded = 0;
  const count = (chunk, stream) => {
    loaded += chunk.length;
    postMessage({ type: "progress", loaded, total });
    stream.enqueue(chunk);
  };
  return async (name) => {
    const reply = await fetch(files[name].url);
    if (!reply.ok) throw new Error(`${files[name].url}: ${reply.status}`);
    const counted = reply.body.pipeThrough(new TransformStream({ transform: count }));
    return new Response(counted.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
  };
}

// An import cannot wait for a promise, so this request is synchronous, as a worker's may be.
function downloadNow({ url, size }, title) {
  postMessage({ type: "fetching", title, size });
  const request = new XMLHttpRequest();
  try {
    request.open("GET", url, false);
    request.responseType = "arraybuffer";
    request.timeout = ON_DEMAND_TIMEOUT_MS;
    request.setRequestHeader("Cache-Control", "no-cache"); // a copy that was cut short is not reused
    request.send();
    return new Uint8Array(request.response);
  } catch {
    return new Uint8Array();
  } finally {
    postMessage({ type: "fetched", title, url: request.response?.byteLength === size ? url : null });
  }
}

async function startPython(files) {
  const download = downloader(files);
  const [runtime, stdlib] = await Promise.all([download("runtime.bin"), download("stdlib.bin")]);
  const app = download("app.bin"); // it arrives while Python starts
  // Pyodide fetches its two files itself, and would hang if that failed. It is given ours instead.
  const headers = { "Content-Type": "application/wasm" };
  self.fetch = async (url) => new Response(`${url}`.endsWith(".wasm") ? runtime : stdlib, { headers });
  const options = { indexURL: "./", createPyodideModule, lockFileContents: NO_PACKAGES };
  const [pyodide, packages] = await Promise.all([loadPyodide(options), app]);
  pyodide.unpackArchive(packages, "zip");
  const fetchPart = (name, title) => pyodide.toPy(downloadNow(files[name], title));
  pyodide.pyimport("rps_widgets.site.on_demand").install(fetchPart);
  return pyodide;
}

function post(answers) {
  postMessage({ type: "widgets", messages: answers.toJs() });
  answers.destroy();
}

onmessage = async ({ data: files }) => {
  try {
    const pyodide = await startPython(files);
    const python = pyodide.pyimport("rps_widgets.site.worker");
    onmessage = ({ data: { text, buffers } }) => {
      const inPython = pyodide.toPy(buffers);
      post(python.receive(text, inPython));
      inPython.destroy();
    };
    post(python.start());
  } catch (error) {
    reportError(error);
  }
};
