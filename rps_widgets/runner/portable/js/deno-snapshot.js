// Makes the image's memory snapshot and bytecode. No bot's code runs here.

import { Deno, image, startPython } from "./deno.js";

const pyodide = await startPython({ _makeSnapshot: true });
pyodide.runPython("from rps_widgets.runner.portable import rehearsal; rehearsal.warm_up()");
Deno.writeFileSync(`${image}/snapshot.bin`, pyodide.makeMemorySnapshot());
Deno.writeFileSync(`${image}/bytecode.pickle`, pyodide.runPython("rehearsal.bytecode()").toJs());
Deno.exit(0); // Pyodide leaves a message port open, which Deno would wait on
