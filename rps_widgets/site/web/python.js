// Starts Pyodide from the site's own files. Both workers use it.

import { loadPyodide } from "pyodide";
import createPyodideModule from "pyodide/pyodide.asm.mjs";
import { loadFromBytes } from "./portable/python.js";

// `unzipped` promises a file's decompressed bytes. `fetchPart` returns an archive as it is, at once.
export async function startPython(unzipped, fetchPart, options = {}) {
  const [runtime, stdlib] = await Promise.all([unzipped("runtime.bin"), unzipped("stdlib.bin")]);
  const app = unzipped("app.bin"); // it arrives while Python starts
  const [pyodide, packages] = await Promise.all([loadPython(runtime, stdlib, options), app]);
  pyodide.unpackArchive(packages, "zip");
  fetchOnDemand(pyodide, fetchPart);
  return pyodide;
}

export const loadPython = (runtime, stdlib, options) =>
  loadFromBytes(loadPyodide, createPyodideModule, runtime, stdlib, options);

export function fetchOnDemand(pyodide, fetchPart) {
  const download = (name, title) => pyodide.toPy(fetchPart(name, title));
  function write(path, content) {
    pyodide.FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    pyodide.FS.writeFile(path, content.toJs(), { canOwn: true });
  }
  pyodide.pyimport("rps_widgets.site.on_demand").install(download, write);
}

export const gunzip = (stream) =>
  new Response(stream.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
