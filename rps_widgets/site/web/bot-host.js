// The page's end of the bot's worker: it fetches its files, starts it, and ends it if it hangs.

const AT_START = ["bot-worker.js", "runtime.bin", "stdlib.bin", "app.bin", "rest.bin"];
const NUMPY = ["numpy.bin", "numpy-rest.bin"];
const FETCH_TIMEOUT_MS = 120_000;
const READING_SECONDS = 10; // until the first match, Python gives no tick
const SLACK_MS = 700;

// A worker from a data: URL has an origin of its own, so a bot cannot reach the site's storage.
const BOOTSTRAP = `
  let module;
  onmessage = async (event) => {
    module ??= import(event.data.script);
    (await module).receive(event);
  };`;
const asUrl = (script) =>
  `data:text/javascript,${encodeURIComponent(`${script}\n//# sourceURL=bot-worker.js`)}`;

const FILES = JSON.parse(document.getElementById("files").text);
const downloads = new Map();

async function fetchFile(name) {
  const { url, size } = FILES[name];
  const reply = await fetch(url, { signal: AbortSignal.timeout(FETCH_TIMEOUT_MS) });
  const bytes = await reply.arrayBuffer();
  if (bytes.byteLength !== size) throw new Error(`${url} arrived damaged`);
  navigator.serviceWorker?.ready.then(({ active }) => active.postMessage(url)); // to keep it
  return bytes;
}

// Returns the bytes by name. A file that fails is left out, and is tried again the next time.
async function download(names) {
  const start = (name) => fetchFile(name).catch(() => void downloads.delete(name));
  for (const name of names) if (!downloads.has(name)) downloads.set(name, start(name));
  const all = await Promise.all(names.map(async (name) => [name, await downloads.get(name)]));
  return Object.fromEntries(all.filter(([, bytes]) => bytes));
}

export class BotHost {
  // `report` gets an event's name, the job that it belongs to, and its values.
  constructor(report) {
    this.report = report;
    this.restart();
  }

  // A new worker is started at once, so that it is ready by the next Run.
  restart() {
    this.close();
    const started = (this.started = download(AT_START).then((files) => {
      if (started !== this.started) return null;
      if (AT_START.some((name) => !files[name])) return (this.started = null); // `ask` tries again
      const worker = (this.worker = new Worker(asUrl(BOOTSTRAP), { type: "module" }));
      worker.onmessage = ({ data }) => this.receive(data);
      worker.onerror = () => this.end("crash");
      worker.postMessage({ files, script: asUrl(new TextDecoder().decode(files["bot-worker.js"])) });
      download(NUMPY);
      return worker;
    }));
  }

  close() {
    clearTimeout(this.timer);
    this.worker?.terminate();
    this.job = this.worker = this.started = null;
    this.hasNumpy = false;
  }

  async ask(job, text) {
    if (!this.started) this.restart();
    this.job = job; // before any wait, so that a Stop in that time calls this job off
    const worker = await this.started;
    const files = worker && !this.hasNumpy ? await download(NUMPY) : {};
    if (job !== this.job) return;
    if (!worker) return this.end("download");
    this.hasNumpy ||= NUMPY.every((name) => files[name]);
    worker.postMessage({ files, text });
  }

  receive({ type, text, seconds, cause }) {
    if (type === "ended") return this.end(cause === "download" ? cause : "crash");
    if (type === "spent") return this.restart();
    if (type === "idle") return clearTimeout(this.timer);
    if (type === "answer") return this.report("answer", this.job, String(text));
    if (type === "started") this.report("started", this.job);
    clearTimeout(this.timer);
    const wait = 1000 * (seconds ?? READING_SECONDS) + SLACK_MS;
    this.timer = setTimeout(() => this.end("timeout"), wait);
  }

  // A worker that fails with no job is not started again, since that could go on without end.
  end(cause) {
    if (!this.job) return this.close();
    this.report("ended", this.job, cause);
    this.restart();
  }
}
