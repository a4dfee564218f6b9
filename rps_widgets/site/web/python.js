// Starts Pyodide from the site's own files, for the arcade's worker and for the bots'.

import { loadPyodide } from "pyodide";
import createPyodideModule from "pyodide/pyodide.asm.mjs";
import { BOT_ENVIRONMENT, loadFromBytes } from "./portable/python.js";

export { restoreSnapshot } from "./portable/python.js";

export const HOME = "/home/pyodide"; // `FOLDER` in in_pyodide.py
export const ON_DEMAND_FOLDER = "/site-packages"; // `FOLDER` in on_demand.py
const ZIP_FILE_SIGNATURE = 0x04034b50;

export function loadPython(runtime, stdlib, options) {
  // The arcade has the bots' fixed hash seed too, or a snapshot would hand on a random one.
  const env = { ...BOT_ENVIRONMENT, PYTHONPATH: HOME };
  return loadFromBytes(loadPyodide, createPyodideModule, runtime, stdlib, { env, ...options });
}

// Unpacks a zip of packing.py's, in which each file follows its header uncompressed.
// Python's `zipfile` takes many times as long.
export function unzip({ FS }, zip, folder = HOME) {
  const view = new DataView(zip.buffer, zip.byteOffset);
  const decoder = new TextDecoder();
  for (let header = 0; view.getUint32(header, true) === ZIP_FILE_SIGNATURE; ) {
    const name = header + 30;
    const content = name + view.getUint16(header + 26, true);
    const end = content + view.getUint32(header + 18, true);
    const path = `${folder}/${decoder.decode(zip.subarray(name, content))}`;
    FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    FS.writeFile(path, zip.slice(content, end), { canOwn: true });
    header = end;
  }
}

// `fetchArchive` returns an archive's compressed bytes at once, as `Download` in on_demand.py does.
export function fetchOnDemand(pyodide, fetchArchive) {
  const download = (name, title) => pyodide.toPy(fetchArchive(name, title));
  const unpack = (zip) => unzip(pyodide, zip.toJs(), ON_DEMAND_FOLDER);
  pyodide.pyimport("rps_widgets.site.on_demand").install(download, unpack);
}
