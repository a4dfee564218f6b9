// Runs the worker of `runner/confined/worker` in Pyodide, under Deno or in a web worker.

const FIXED_TIME = 1e12; // bytecode is valid only while its source keeps its time

// `tree` has a tree for each folder, and [start, size] for each file, whose bytes `read` returns.
// Both are made at their first use, since a bot needs few of the thousands that there are.
export function mountImage(FS, path, tree, read) {
  FS.mkdirTree(path);
  fillAtFirstUse(FS, FS.lookupPath(path).node, tree, read);
}

function fillAtFirstUse(FS, folder, tree, read) {
  const usual = folder.node_ops;
  function fill() {
    folder.node_ops = usual;
    for (const [name, entry] of Object.entries(tree)) {
      const isFile = Array.isArray(entry);
      const node = folder.contents[name] ?? usual.mknod(folder, name, isFile ? 0o100644 : 0o40755, 0);
      if (isFile) readAtFirstUse(node, entry, read);
      else fillAtFirstUse(FS, node, entry, read);
    }
    folder.mtime = FIXED_TIME;
  }
  folder.mtime = FIXED_TIME;
  folder.node_ops = {
    ...usual,
    lookup: (parent, name) => (fill(), FS.lookupNode(parent, name)),
    readdir: (node) => (fill(), usual.readdir(node)),
  };
}

function readAtFirstUse(node, [start, size], read) {
  let bytes;
  Object.assign(node, { usedBytes: size, mtime: FIXED_TIME });
  Object.defineProperty(node, "contents", {
    get: () => (bytes ??= read(start, size)),
    set(changed) {
      bytes = changed;
    },
  });
}

// `host.read(buffer)` and `host.write(bytes)` are the pipes, and return how many bytes they moved.
// `host.isInterrupted()` says whether the bot is to report its line and end.
// Returns a function that reads one order and answers it, and throws when the worker has ended.
export function startWorker(pyodide, host) {
  pyodide.setStdin({ read: host.read });
  pyodide.setStdout({ write: host.write });
  const worker = pyodide.pyimport("rps_widgets.runner.confined.worker.in_pyodide").start(host.isInterrupted);
  // As Pyodide crashes, it reports that on the console, and then writes Python's stack to file 1.
  for (const name of Object.keys(console)) console[name] = () => {};
  const pipe = pyodide.FS.getStream(worker.pipes.answers);
  console.error = () => (pyodide.FS.streams[1] = pipe);
  return worker.answer_order.copy();
}
