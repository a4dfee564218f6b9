// Starts Pyodide from bytes that are at hand. It runs alike under Deno and in a web worker.

const NO_PACKAGES = { info: { abi_version: "2026_0", python: "3.14" }, packages: {} };
const MAX_MEMORY_BYTES = 1e9; // `MAX_MEMORY_MB` in records.py
const PAGE_BYTES = 65536;

// With this seed, a set of hands has the order that it has in the workers of launcher.py.
export const BOT_ENVIRONMENT = { PYTHONHASHSEED: "17" };

// Pyodide fetches its two files itself, and would hang if that failed. It is given ours instead,
// each as bytes, a stream or a promise.
export function loadFromBytes(loadPyodide, createModule, runtime, stdlib, options) {
  async function createPyodideModule(settings) {
    const module = await createModule(settings);
    // Pyodide asks for room for a snapshot in this setting, which its own build ignores.
    if (settings.INITIAL_MEMORY) module.growMemory(settings.INITIAL_MEMORY);
    return module;
  }
  const headers = { "Content-Type": "application/wasm" };
  const files = [runtime, stdlib];
  self.fetch = async (url) => new Response(await files[`${url}`.endsWith(".wasm") ? 0 : 1], { headers });
  const own = { indexURL: "./", lockFileContents: NO_PACKAGES, createPyodideModule };
  const loading = loadPyodide({ ...own, ...options });
  return loading.finally(() => (files.length = 0));
}

// `start` loads Pyodide with the options that it is given. The snapshot's bytes are used up.
export async function restoreSnapshot(start, snapshot) {
  const pyodide = await start({ _loadSnapshot: snapshot });
  structuredClone(null, { transfer: [snapshot.buffer] }); // Pyodide has copied them, but would keep them
  pyodide.pyimport("random").seed(); // every copy begins with the same state
  return pyodide;
}

// Where nothing outside can measure a worker, Python then raises MemoryError at the bot's line,
// long before the browser ends the whole tab.
export function limitMemory() {
  const { grow } = WebAssembly.Memory.prototype;
  WebAssembly.Memory.prototype.grow = function growWithinLimit(pages) {
    if (this.buffer.byteLength + pages * PAGE_BYTES > MAX_MEMORY_BYTES) throw new RangeError();
    return grow.call(this, pages);
  };
}
