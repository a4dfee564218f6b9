// The worker: it downloads Python, starts the arcade, and passes the widgets' messages on.

import { gunzip, startPython } from "./python.js";

const AT_START = ["runtime.bin", "stdlib.bin", "app.bin"];
const ON_DEMAND_TIMEOUT_MS = 60_000; // no tap is answered meanwhile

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
    return gunzip(reply.body.pipeThrough(new TransformStream({ transform: count })));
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
    postMessage({ type: "fetched", url: request.response?.byteLength === size ? url : null });
  }
}

function post(answers) {
  postMessage({ type: "widgets", messages: answers.toJs() });
  answers.destroy();
}

onmessage = async ({ data: files }) => {
  try {
    const fetchPart = (name, title) => downloadNow(files[name], title);
    const pyodide = await startPython(downloader(files), fetchPart);
    const python = pyodide.pyimport("rps_widgets.site.worker");
    onmessage = ({ data: { text, buffers } }) => {
      const inPython = pyodide.toPy(buffers);
      python.receive(text, inPython);
      inPython.destroy();
    };
    // A timer can change a widget too, so messages do not wait for the page's next one.
    python.start(() => queueMicrotask(() => post(python.take_outbox())));
  } catch (error) {
    reportError(error);
  }
};
