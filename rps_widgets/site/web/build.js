// The part of the build that runs in Deno: it bundles the scripts, and has Pyodide pack Python.

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { loadPyodide } from "pyodide";

mkdirSync("site");

// anywidget ships its half for the browser as an AMD module.
const anywidget = readFileSync("packages/anywidget/nbextension/index.js", "utf8");
writeFileSync("anywidget.js", `export default (define) => {\n${anywidget}\n};`);

const common = { bundle: true, minify: true, format: "esm", logLevel: "error", metafile: true };
const scripts = ["manager.js", "worker.js", "python.js", "editor.js", "storage.js", "file-drop.js", "bot-worker.js"];
const alias = { "sanitize-html": "./no-markup.js" };
const styles = "node_modules/@jupyter-widgets/controls/css/widgets.css";
const bundles = await Promise.all([
  build({ ...common, entryPoints: scripts, outdir: "site", alias, external: ["node:*", "ws"] }),
  build({ ...common, entryPoints: [styles], outfile: "widgets.css" }),
  build({ ...common, entryPoints: ["page.js"], outfile: "page.min.js", bundle: false }),
]);
// notices.py reads from these which packages are in the bundles.
writeFileSync("metafiles.json", JSON.stringify(bundles.map(({ metafile }) => metafile)));

// Bytecode without column numbers is smaller, and a fixed hash seed makes builds alike.
const env = { PYTHONNODEBUGRANGES: "1", PYTHONHASHSEED: "0", PYTHONDONTWRITEBYTECODE: "1" };
const pyodide = await loadPyodide({ env });
const MOUNT = "/build"; // where this folder lies in Pyodide's own file system
pyodide.mountNodeFS(MOUNT, process.cwd());
try {
  pyodide.runPython(`import sys; sys.path.append('${MOUNT}/packages')`);
  const atBoot = pyodide.runPython("set(sys.modules)");
  const inSnapshot = pyodide.runPython("import rps_widgets.site.worker; set(sys.modules)");
  pyodide.pyimport("rps_widgets.site.packing").pack(MOUNT, atBoot, inSnapshot);
} catch (error) {
  console.error(error.message.trim().split("\n").reverse().join("\n")); // the cause comes first
  process.exitCode = 1;
}
