// The workshop's end of the bot's worker: it takes a fresh one for new code, and ends one that hangs.

import { DownloadError, FreshWorkers, NUMPY, download } from "./fresh-workers.js";

const READING_SECONDS = 10; // until the first match, Python gives no tick
const SLACK_MS = 700;
const DRAWING_MS = 200; // starting a worker holds up the page, so the result is drawn first

const workers = new FreshWorkers("workshop");

// Copying NumPy to a worker takes a while, so the spare one gets it before it is needed.
async function giveNumpy(worker) {
  if (!worker || worker.hasNumpy) return;
  const files = await download(NUMPY);
  worker.hasNumpy = NUMPY.every((name) => files[name]);
  worker.postMessage({ files });
}

function keepSpare() {
  workers.keepSpare();
  workers.spare.then(giveNumpy);
}

export class BotHost {
  // `report` gets an event's name, the job that it belongs to, and its values.
  constructor(report) {
    this.report = report;
    keepSpare();
  }

  // Ends the bot, and has a worker ready by the next Run.
  restart() {
    this.close();
    this.keepSpareSoon();
  }

  keepSpareSoon() {
    this.timer = setTimeout(keepSpare, DRAWING_MS);
  }

  close() {
    clearTimeout(this.timer);
    this.worker?.terminate();
    this.job = this.worker = null;
  }

  // A request with code is a Run, or begins a match by hand. One without goes on with that match.
  async ask(job, text) {
    const { type, code } = JSON.parse(text);
    if (code !== null) this.close();
    this.job = job; // before any wait, so that a Stop in that time calls this job off
    this.isRun = type === "Mark";
    if (code === null) return this.worker ? this.worker.postMessage({ text }) : this.end("crash");
    try {
      const worker = await workers.take();
      await giveNumpy(worker);
      if (job !== this.job) return worker.terminate();
      this.worker = worker;
      worker.onmessage = ({ data }) => worker === this.worker && this.receive(data);
      worker.postMessage({ text });
    } catch (error) {
      if (job === this.job) this.end(error instanceof DownloadError ? "download" : "crash");
    }
  }

  receive({ type, text, seconds, cause }) {
    if (type === "ended") return this.end(cause === "download" ? cause : "crash");
    if (type === "answer") return this.report("answer", this.job, String(text));
    if (type === "started") this.report("started", this.job);
    clearTimeout(this.timer);
    if (type === "idle") return this.isRun ? this.restart() : this.keepSpareSoon();
    const wait = 1000 * (seconds ?? READING_SECONDS) + SLACK_MS;
    this.timer = setTimeout(() => this.end("timeout"), wait);
  }

  end(cause) {
    this.report("ended", this.job, cause);
    this.restart();
  }
}
