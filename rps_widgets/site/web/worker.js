// The arcade's worker: it starts Python, from the kept image if it can, and passes the widgets' messages on.

import { keepImage, readImage } from "./kept-image.js";
import { START_FILES, bytesOf, decompress } from "./start-files.js";

const ON_DEMAND_TIMEOUT_MS = 60_000; // no tap is answered meanwhile
// Imports leave almost no garbage, so looking for it would only take time.
const IMPORT_ARCADE = "import gc; gc.disable(); import rps_widgets.site.worker; gc.freeze(); gc.enable()";

const { fetch } = self; // starting Pyodide replaces it

// Returns a function that promises a file as a decompressed stream, and reports the bytes of all so far.
function downloader(files) {
  const total = START_FILES.reduce((sum, name) => sum + files[name].size, 0);
  let loaded = 0;
  const count = (chunk, stream) => {
    loaded += chunk.length;
    postMessage({ type: "progress", loaded, total });
    stream.enqueue(chunk);
  };
  return async (name) => {
    const reply = await fetch(files[name].url);
    if (!reply.ok) throw new Error(`${files[name].url}: ${reply.status}`);
    return decompress(reply.body.pipeThrough(new TransformStream({ transform: count })));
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

// Each step runs while the next one's files arrive, and no file shares the line with a more urgent one.
async function startAfresh(files, loadingScript) {
  const download = downloader(files);
  const [stdlibStream, runtimeStream] = await Promise.all(["stdlib.bin", "runtime.bin"].map(download));
  const [toCompile, toKeep] = runtimeStream.tee();
  const arriving = Promise.all([toKeep, stdlibStream].map(bytesOf));
  const comingApp = arriving.then(() => download("app.bin")).then(bytesOf);
  const { loadPython, unzip } = await loadingScript;
  const comingStdlib = arriving.then(([, stdlib]) => stdlib);
  const starting = loadPython(toCompile, comingStdlib, { _makeSnapshot: true });
  const [pyodide, [runtime, stdlib], app] = await Promise.all([starting, arriving, comingApp]);

  postMessage({ type: "importing" });
  const comingGames = download("games.bin").then(bytesOf);
  unzip(pyodide, app);
  pyodide.runPython(IMPORT_ARCADE);
  // No widget exists yet and the page has sent nothing, so it holds no game and nothing of the visitor's.
  const snapshot = pyodide.makeMemorySnapshot();
  const games = await comingGames;
  unzip(pyodide, games);

  const image = { snapshot, runtime, stdlib, app, games };
  postMessage({ type: "image", image }, Object.values(image).map(({ buffer }) => buffer));
  return pyodide;
}

async function startFromImage(files, loadingScript) {
  const { snapshot, runtime, stdlib, app, games } = await readImage(files);
  postMessage({ type: "importing" });
  const { loadPython, restoreSnapshot, unzip } = await loadingScript;
  const pyodide = await restoreSnapshot((options) => loadPython(runtime, stdlib, options), snapshot);
  unzip(pyodide, app);
  unzip(pyodide, games);
  return pyodide;
}

async function runArcade(files) {
  const loadingScript = import(new URL(files["python.js"].url, location).href);
  const pyodide = await startFromImage(files, loadingScript).catch(() => startAfresh(files, loadingScript));
  (await loadingScript).fetchOnDemand(pyodide, (name, title) => downloadNow(files[name], title));

  const python = pyodide.pyimport("rps_widgets.site.worker");
  onmessage = ({ data: { text, buffers } }) => {
    const inPython = pyodide.toPy(buffers);
    python.receive(text, inPython);
    inPython.destroy();
  };
  function postOutbox() {
    const outbox = python.take_outbox();
    postMessage({ type: "widgets", messages: outbox.toJs() });
    outbox.destroy();
  }
  // A timer can change a widget too, so messages do not wait for the page's next one.
  python.start(() => queueMicrotask(postOutbox));
}

// The page starts a second worker to store the image, so that no tap waits for that.
onmessage = ({ data: { files, image } }) => {
  if (image) keepImage(files, image).catch(console.warn).finally(close);
  else runArcade(files).catch(reportError);
};
