// One hand-in's process. A bot can use all of it through `js`, so it first gives up every permission.

import { Deno, image, proveNoPermissions, startPython } from "./deno.js";
import { restoreSnapshot } from "./python.js";
import { startWorker } from "./worker.js";

const interrupt = Deno.openSync("interrupt"); // the tournament writes to it in place of a signal
const tournament = Deno.ppid;
const snapshot = Deno.readFileSync(`${image}/snapshot.bin`);
const pyodide = await restoreSnapshot((options) => startPython({ ...options, stderr: () => {} }), snapshot);
Deno.permissions.revokeSync({ name: "read" });
globalThis.gc();

proveNoPermissions("interrupt");
const answerOrder = startWorker(pyodide, {
  read: (buffer) => Deno.stdin.readSync(buffer) ?? 0,
  write: (bytes) => Deno.stdout.writeSync(bytes),
  isInterrupted: () => interrupt.readSync(new Uint8Array(1)) > 0 || Deno.ppid !== tournament,
});
try {
  for (;;) answerOrder();
} finally {
  // A bot can replace `exit`. The event loop must not run even then, since on a signal from
  // the bot it would open a port for Deno's debugger.
  try {
    Deno.exit(1);
  } finally {
    for (;;);
  }
}
