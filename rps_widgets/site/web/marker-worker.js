// The marker's worker: it runs the teacher's jobs, and gives `runner/confined/web.py` its workers.

const CHECK_MS = 250;
const GRACE_SECONDS = 2; // an interrupted worker gets this long to report its line
// A worker times itself. A busy computer is slow to pass messages, so only a longer wait overrules it.
const DELIVERY_SECONDS = 0.1;

// The marker's end of one hand-in's worker. What comes from there may be anything.
class Link {
  seconds = 0;
  memory = 0;
  files = 0;
  fileBytes = 0;
  wasInterrupted = false;
  hasReported = false; // whether it has said that itself, rather than fallen silent

  constructor(port, onEnd) {
    Object.assign(this, { port, onEnd });
    port.onmessage = ({ data }) => {
      if (this.reply) return this.end(); // an order has only one reply
      this.reply = data ?? {};
      this.wake?.();
    };
  }

  send(bytes, secondsLeft) {
    this.secondsLeft = secondsLeft;
    this.port.postMessage({ bytes, secondsLeft });
  }

  onReply(callback) {
    this.receive().then(callback);
  }

  // Promises the reply's bytes, of which there are none once the worker has ended.
  async receive() {
    const waited = this.reply || this.hasEnded ? 0 : await this.wait();
    const reply = this.reply ?? { hasEnded: true, wasInterrupted: !this.hasEnded };
    const count = (name) => (Number.isFinite(reply[name]) ? reply[name] : 0);
    this.reply = null;
    this.seconds += Math.max(0, waited - DELIVERY_SECONDS, count("seconds"));
    this.hasReported ||= reply.wasInterrupted === true && "chunks" in reply;
    this.wasInterrupted ||= reply.wasInterrupted === true;
    for (const name of ["memory", "files", "fileBytes"]) this[name] = count(name);
    const bytes = joined(reply.chunks);
    if (reply.hasEnded || !bytes.length) this.end();
    return bytes;
  }

  // Promises the seconds that it has waited. It counts checks, so a computer's sleep does not count.
  wait() {
    const start = performance.now();
    let checked = 0;
    return new Promise((resolve) => {
      const timer = setInterval(() => {
        checked += CHECK_MS / 1000;
        if (checked > Math.max(this.secondsLeft, 0) + GRACE_SECONDS) this.wake();
      }, CHECK_MS);
      this.wake = () => {
        clearInterval(timer);
        resolve(Math.min(performance.now() - start, 1000 * checked + CHECK_MS) / 1000);
      };
    });
  }

  end() {
    if (!this.hasEnded) this.onEnd();
    this.hasEnded = true;
    this.port.close();
  }
}

function joined(chunks) {
  const parts = Array.isArray(chunks) ? chunks.filter((chunk) => chunk instanceof Uint8Array) : [];
  const bytes = new Uint8Array(parts.reduce((size, part) => size + part.length, 0));
  parts.reduce((start, part) => (bytes.set(part, start), start + part.length), 0);
  return bytes;
}

export function marker(pyodide, post) {
  let [onWorker, readings, refused] = [null, 0, {}];
  pyodide.registerJsModule("marker_host", {
    takeWorker() {
      post({ type: "take" });
      return new Promise((resolve) => (onWorker = resolve));
    },
    // Returns why this reading is refused, if it is. A job's readings always come in one order.
    beginReading(seconds) {
      if (!refused[++readings]) post({ type: "reading", reading: readings, seconds });
      return refused[readings];
    },
    endReading: () => post({ type: "reading" }),
  });
  let python;
  const onProgress = (text) => post({ type: "progress", text });
  const handlers = {
    prepare: () => (python = pyodide.pyimport("rps_widgets.teach.jobs")),
    worker: ({ id }, [port]) => onWorker(new Link(port, () => post({ type: "release", id }))),
    async job(job) {
      [readings, refused] = [0, job.refused];
      const answer = await python.run_for_page.callPromising(job.request, onProgress);
      post({ type: "answer", bytes: answer.toJs() });
      answer.destroy();
    },
  };
  return (data, ports) => handlers[data.type](data, ports);
}
