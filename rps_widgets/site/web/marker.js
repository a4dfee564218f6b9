// The browser's half of teach/marker.py. It starts the marker's worker, and hands it bots' workers.

import { DownloadError, FreshWorkers, NUMPY, downloadAll, trustedWorker } from "./fresh-workers.js";

const ARCHIVES = [...NUMPY, "teach.bin", "tables.bin"];
const ADVICE = "Open this page in a recent Chrome or Edge, on a laptop or a desktop computer.";
// Python waits for a bot's answer through JavaScript Promise Integration.
const CAN_WAIT = "Suspending" in WebAssembly;
const CHECK_MS = 1000;

const handIns = new FreshWorkers("handIn");
let idleMarker; // the promise of one that has no job

class UnfitError extends Error {}

async function newMarker() {
  if (!CAN_WAIT) throw new UnfitError("it is too old to run each pupil's bot apart from the others");
  const files = await downloadAll(ARCHIVES);
  const marker = await trustedWorker("marker").catch((error) => {
    throw error instanceof DownloadError ? error : new UnfitError(error.message);
  });
  marker.postMessage({ type: "prepare", files });
  handIns.keepSpare();
  return marker;
}

function keepMarker() {
  idleMarker ??= newMarker().catch((error) => {
    idleMarker = null; // the next job tries again
    throw error;
  });
  return idleMarker;
}

class Job {
  // `report` gets an event's name, its values and its buffers.
  constructor(request, report) {
    Object.assign(this, { request, report, refused: {}, bots: new Map(), taken: 0 });
    this.begin();
  }

  async begin() {
    const coming = keepMarker();
    idleMarker = null;
    try {
      const marker = await coming;
      if (this.isOver) return marker.terminate();
      this.marker = marker;
      marker.onmessage = ({ data }) => marker === this.marker && this.receive(data);
      marker.postMessage({ type: "job", request: this.request, refused: this.refused });
    } catch (error) {
      this.fail(error);
    }
  }

  receive(data) {
    const handlers = {
      take: () => this.giveWorker().catch((error) => this.fail(error)),
      release: ({ id }) => (this.bots.get(id).terminate(), this.bots.delete(id)),
      reading: () => this.watch(data),
      progress: ({ text }) => this.report("progress", JSON.parse(text)),
      answer: ({ bytes }) => this.finish(bytes),
      ended: () => (this.reading ? this.refuse("it crashed Python") : this.fail(new Error("crash"))),
    };
    handlers[data.type](data);
  }

  async giveWorker() {
    const { marker } = this;
    const [files, worker] = [await downloadAll(ARCHIVES), await handIns.take()];
    if (marker !== this.marker) return worker.terminate();
    this.bots.set(++this.taken, worker);
    worker.postMessage({ files });
    marker.postMessage({ type: "worker", id: this.taken }, [worker]);
    handIns.keepSpare();
  }

  // The marker reads each file itself. It counts checks, so a computer's sleep does not count.
  watch({ reading, seconds }) {
    clearInterval(this.timer);
    this.reading = reading;
    let waited = 0;
    const check = () => (waited += CHECK_MS / 1000) > seconds && this.refuse(`it took over ${seconds} s`);
    if (reading) this.timer = setInterval(check, CHECK_MS);
  }

  // Starts the job again, without the reading that has cost it its marker.
  refuse(reason) {
    this.refused[this.reading] = reason;
    this.endWorkers();
    this.begin();
  }

  finish(bytes) {
    if (!idleMarker) [idleMarker, this.marker] = [Promise.resolve(this.marker), null];
    this.stop();
    this.report("answer", [], [bytes.buffer]);
  }

  fail(error) {
    if (!this.isOver) reportFailure(error, this.report);
    this.stop();
  }

  stop() {
    this.isOver = true;
    this.request = null;
    this.endWorkers();
  }

  endWorkers() {
    this.watch({});
    for (const worker of [this.marker, ...this.bots.values()]) worker?.terminate();
    this.marker = null;
    this.bots.clear();
  }
}

function reportFailure(error, report) {
  if (error instanceof UnfitError) {
    report("unfit", [`This browser cannot mark: ${error.message}. ${ADVICE}`]);
  } else report("ended", [error instanceof DownloadError ? "download" : "crash"]);
}

export const MarkerModel = ({ DOMWidgetModel }) =>
  class extends DOMWidgetModel {
    initialize(...options) {
      super.initialize(...options);
      const reporter = (job) => (event, values, buffers) => this.send({ event, job, values }, {}, buffers);
      let running;
      this.on("msg:custom", ({ type, job }, [view] = []) => {
        running?.stop();
        if (type !== "start") return;
        running = new Job(new Uint8Array(view.buffer, view.byteOffset, view.byteLength), reporter(job));
      });
      this.on("destroy", () => running?.stop());
      keepMarker().catch((error) => error instanceof UnfitError && reportFailure(error, reporter()));
    }
  };
