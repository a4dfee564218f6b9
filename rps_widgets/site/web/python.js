// Starts Pyodide from the site's own files. Both workers use it.

import { loadPyodide } from "pyodide";
import createPyodideModule from "pyodide/pyodide.asm.mjs";

const NO_PACKAGES = { info: { abi_version: "2026_0", python: "3.14" }, packages: {} };

// `unzipped` promises a file's decompressed bytes. `fetchPart` returns an archive as it is, at once.
export async function startPython(unzipped, fetchPart, options = {}) {
  const [runtime, stdlib] = await Promise.all([unzipped("runtime.bin"), unzipped("stdlib.bin")]);
  const app = unzipped("app.bin"); // it arrives while Python starts
  // Pyodide fetches its two files itself, and would hang if that failed. It is given ours instead.
  const headers = { "Content-Type": "application/wasm" };
  self.fetch = async (url) => new Response(`${url}`.endsWith(".wasm") ? runtime : stdlib, { headers });
  const own = { indexURL: "./", createPyodideModule, lockFileContents: NO_PACKAGES };
  const [pyodide, packages] = await Promise.all([loadPyodide({ ...own, ...options }), app]);
  pyodide.unpackArchive(packages, "zip");
  const download = (name, title) => pyodide.toPy(fetchPart(name, title));
  pyodide.pyimport("rps_widgets.site.on_demand").install(download);
  return pyodide;
}

export const gunzip = (stream) =>
  new Response(stream.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
