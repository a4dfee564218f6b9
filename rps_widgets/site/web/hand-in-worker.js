// A bot's worker in the role of one hand-in's process. Each message is an order, and gets one reply.
// Nothing outside can measure or interrupt it, so it does both itself. The marker ends it if it fails to.

import { startWorker } from "./portable/worker.js";
import { HOME } from "./python.js";

const MAX_REPLY_BYTES = 6e6; // more than `MAX_ANSWER_BYTES` in process.py
const [MAX_FILE_BYTES, MAX_FILES] = [500e6, 10_000]; // as in process.py and allowance.py
const MAX_TICK_MS = 5000; // a longer gap between two looks at the clock is the computer's sleep

// Returns how many files the bot has, and their bytes. An open file may have no name.
function diskUse(FS) {
  const places = ["bot", "tmp"].map((name) => FS.analyzePath(`${HOME}/${name}`).object);
  const nodes = new Set([...places, ...FS.streams.map((stream) => stream?.node)]);
  let bytes = 0;
  for (const node of nodes) {
    if (node && FS.isDir(node.mode)) Object.values(node.contents).forEach((child) => nodes.add(child));
    else bytes += node?.usedBytes ?? 0;
  }
  return [nodes.size, bytes];
}

export function handIn(pyodide, post) {
  const { FS, _module: runtime } = pyodide; // Pyodide hides these once Python has ended
  let [order, reply, replyBytes] = [new Uint8Array(), [], 0];
  let [seconds, limit, lastLook, wasInterrupted] = [0, Infinity, 0, false];
  let atStart; // what Python and the hand-in's own files take is not the bot's doing

  function measure() {
    seconds += Math.min(performance.now() - lastLook, MAX_TICK_MS) / 1000;
    lastLook = performance.now();
    const now = [runtime.HEAPU8.length, ...diskUse(FS)];
    const [memory, files, fileBytes] = now.map((value, place) => value - (atStart ?? now)[place]);
    return { now, seconds, memory, files, fileBytes };
  }

  const answerOrder = startWorker(pyodide, {
    read(buffer) {
      const size = Math.min(buffer.length, order.length);
      buffer.set(order.subarray(0, size));
      order = order.subarray(size);
      return size;
    },
    write(bytes) {
      if ((replyBytes += bytes.length) <= MAX_REPLY_BYTES) reply.push(bytes.slice());
      return bytes.length;
    },
    isInterrupted() {
      if (wasInterrupted) return false; // it is reporting its line
      const { files, fileBytes } = measure();
      return (wasInterrupted = seconds > limit || files > MAX_FILES || fileBytes >= MAX_FILE_BYTES);
    },
  });

  return ({ bytes, secondsLeft }) => {
    if (!bytes) return; // that message brought the archives
    [order, limit, seconds, lastLook] = [bytes, secondsLeft, 0, performance.now()];
    let hasEnded = false;
    try {
      if (bytes.length) answerOrder();
    } catch {
      hasEnded = true;
    }
    const { now, ...used } = measure();
    if (bytes.length) atStart ??= now;
    post({ chunks: reply, hasEnded, wasInterrupted, ...used });
    [reply, replyBytes] = [[], 0];
  };
}
