// Pyodide under Deno. The arguments are the folders of Pyodide and of the image.

import { BOT_ENVIRONMENT, loadFromBytes } from "./python.js";
import { mountImage } from "./worker.js";

export const { Deno } = globalThis;
export const [pyodideUrl, image] = Deno.args;
// Python finds its library unpacked in the image.
const EMPTY_ZIP = Uint8Array.of(0x50, 0x4b, 5, 6, ...Array(18).fill(0));

// Pyodide then takes this for a web worker, and offers Python nothing of Node.js.
delete globalThis.process;
delete globalThis.Deno;
globalThis.WorkerGlobalScope = Object;
Object.defineProperty(globalThis, "location", { value: new URL("file:///") });

export async function startPython(options) {
  const { loadPyodide } = await import(`${pyodideUrl}/pyodide.mjs`);
  const { default: createPyodideModule } = await import(`${pyodideUrl}/pyodide.asm.mjs`);
  const tree = JSON.parse(Deno.readTextFileSync(`${image}/files.json`));
  const files = Deno.openSync(`${image}/files.bin`); // what is open needs no permission later
  function read(start, size) {
    const bytes = new Uint8Array(size);
    files.seekSync(start, Deno.SeekMode.Start);
    for (let done = 0; done < size; ) done += files.readSync(bytes.subarray(done)) ?? size;
    return bytes;
  }
  const fsInit = (FS) => mountImage(FS, tree.path, tree.files, read);
  const runtime = Deno.readFileSync(new URL(`${pyodideUrl}/pyodide.asm.wasm`));
  // Pyodide makes no snapshot once it has found a package in its own `site-packages`.
  const env = { ...BOT_ENVIRONMENT, PYTHONPATH: `${tree.path}:${tree.path}/packages` };
  return loadFromBytes(loadPyodide, createPyodideModule, runtime, EMPTY_ZIP, { fsInit, env, ...options });
}

/** Throw if this process can still read a file of its own, or has any other permission. */
export function proveNoPermissions(file) {
  const names = ["read", "write", "net", "env", "run", "ffi", "sys"];
  const kept = names.filter((name) => Deno.permissions.querySync({ name }).state === "granted");
  if (kept.length) throw new Error(`Deno has kept its permission for ${kept.join(", ")}`);
  try {
    Deno.readFileSync(file);
  } catch (error) {
    if (error instanceof Deno.errors.NotCapable) return;
  }
  throw new Error("Deno has not refused to read a file");
}
