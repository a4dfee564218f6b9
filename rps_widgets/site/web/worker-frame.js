// The hidden frame that starts the bots' workers. They inherit its policy, which allows no request
// of any kind, and so do the workers that they start. Chromium also gives it a process of its own.

const POLICY = "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval' data:; worker-src data:";
const ANSWER_TIMEOUT_MS = 10_000;

// A worker from a data: URL has an origin of its own, so a bot cannot reach the site's storage.
export const asUrl = (script) =>
  `data:text/javascript,${encodeURIComponent(`${script}\n//# sourceURL=bot-worker.js`)}`;

export const BOOTSTRAP = asUrl(`
  onmessage = ({ data, ports: [port] }) => {
    onmessage = null;
    import(data.script)
      .then((module) => module.start(data, port))
      .catch((error) => port.postMessage({ type: "ended", cause: "crash", text: String(error) }));
  };`);

// This runs in the frame, from its text. `kept` is what every worker is told.
function serve(bootstrap) {
  const [workers, kept] = [new Map(), {}];
  const handlers = {
    ping: (_, [port]) => port.postMessage("pong"),
    // The browser reuses the machine code that it has optimised, as long as somebody holds the module.
    async keep({ values }, [port]) {
      Object.assign(kept, values);
      self.runtime = await WebAssembly.compile(values.image.runtime);
      port.postMessage("kept");
    },
    start({ id, order }, ports) {
      workers.set(id, new Worker(bootstrap, { type: "module" }));
      workers.get(id).postMessage({ ...kept, ...order }, ports);
    },
    end({ id }) {
      workers.get(id)?.terminate();
      workers.delete(id);
    },
  };
  onmessage = ({ source, data, ports }) => source === parent && handlers[data.type](data, ports);
}

export class WorkerFrame {
  constructor() {
    const policy = `<meta http-equiv="Content-Security-Policy" content="${POLICY}">`;
    const script = `<script>(${serve})(${JSON.stringify(BOOTSTRAP)})</script>`;
    const settings = { hidden: true, sandbox: "allow-scripts", srcdoc: policy + script };
    this.element = Object.assign(document.createElement("iframe"), settings);
    this.loaded = new Promise((resolve) => (this.element.onload = resolve));
    this.started = 0;
    document.body.append(this.element);
  }

  tell(message, ports = []) {
    this.element.contentWindow.postMessage(message, "*", ports);
  }

  // A bot that fills JavaScript's own memory can end the frame's process.
  isAlive() {
    return this.ask({ type: "ping" });
  }

  // Promises whether the frame has answered.
  ask(message) {
    const { port1, port2 } = new MessageChannel();
    this.tell(message, [port2]);
    return new Promise((resolve) => {
      port1.onmessage = () => resolve(true);
      setTimeout(resolve, ANSWER_TIMEOUT_MS, false);
    }).finally(() => port1.close());
  }

  // Starts a worker that talks through `port`. Returns the function that ends it.
  start(order, port) {
    const id = ++this.started;
    this.tell({ type: "start", id, order }, [port]);
    return () => this.tell({ type: "end", id });
  }
}
