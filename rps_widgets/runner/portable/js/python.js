// Starts Pyodide from bytes that are at hand. It runs alike under Deno and in a web worker.

const NO_PACKAGES = { info: { abi_version: "2026_0", python: "3.14" }, packages: {} };
const MAX_MEMORY_BYTES = 1e9; // `MAX_MEMORY_MB` in records.py
const PAGE_BYTES = 65536;

// With this seed, a set of hands has the order that it has in the workers of launcher.py.
export const BOT_ENVIRONMENT = { PYTHONHASHSEED: "17" };

// Pyodide fetches its two files itself, and would hang if that failed. It is given ours instead.
export function loadFromBytes(loadPyodide, runtime, stdlib, options) {
  const headers = { "Content-Type": "application/wasm" };
  const files = [runtime, stdlib];
  self.fetch = async (url) => new Response(files[`${url}`.endsWith(".wasm") ? 0 : 1], { headers });
  const loading = loadPyodide({ indexURL: "./", lockFileContents: NO_PACKAGES, ...options });
  return loading.finally(() => (files.length = 0));
}

// Where nothing outside can measure a worker, Python then raises MemoryError at the bot's line,
// long before the browser ends the whole tab. Returns a function that tells the share in use.
export function limitMemory() {
  let bytes = 0;
  const { grow } = WebAssembly.Memory.prototype;
  WebAssembly.Memory.prototype.grow = function growWithinLimit(pages) {
    bytes = this.buffer.byteLength + pages * PAGE_BYTES;
    if (bytes > MAX_MEMORY_BYTES) throw new RangeError();
    return grow.call(this, pages);
  };
  return () => bytes / MAX_MEMORY_BYTES;
}
