// ipywidgets' own manager, with the worker in the place of a kernel.

import * as base from "@jupyter-widgets/base";
import { ManagerBase } from "@jupyter-widgets/base-manager";
import * as boxes from "@jupyter-widgets/controls/lib/widget_box";
import * as buttons from "@jupyter-widgets/controls/lib/widget_button";
import * as images from "@jupyter-widgets/controls/lib/widget_image";
import * as strings from "@jupyter-widgets/controls/lib/widget_string";
import { Widget } from "@lumino/widgets";
import defineAnywidget from "./anywidget.js";

const classes = { ...base, ...boxes, ...buttons, ...images, ...strings };
defineAnywidget((_needs, factory) => Object.assign(classes, factory(base)));

// No game needs these, so each is fetched when a page first uses it.
const ON_DEMAND = {
  CodeBoxView: "editor.js",
  EditorView: "editor.js",
  FileDropView: "file-drop.js",
  LiveFormView: "editor.js",
  MarkerModel: "editor.js",
  StorageModel: "storage.js",
};

class Manager extends ManagerBase {
  async loadClass(name) {
    if (!(name in ON_DEMAND)) return classes[name];
    const { url } = JSON.parse(document.getElementById("files").text)[ON_DEMAND[name]];
    const module = await import(new URL(url, location).href);
    return (module[name] ?? module.default)(base);
  }
}

class WorkerComm {
  constructor(id, worker) {
    Object.assign(this, { comm_id: id, worker });
  }

  send(data, callbacks, _metadata, buffers = []) {
    this.worker.postMessage({ text: JSON.stringify({ comm_id: this.comm_id, data }), buffers });
    // A model holds back its next change until the kernel is idle, and a worker has a queue.
    queueMicrotask(() => callbacks?.iopub?.status?.({ content: { execution_state: "idle" } }));
    return base.uuid();
  }

  on_msg(listener) {
    this.comm_msg = listener;
  }

  on_close(listener) {
    this.comm_close = listener;
  }

  close() {}
}

// Returns a function that takes one of the worker's messages. Each must be awaited before the next.
export function connect(worker, host) {
  const [manager, comms] = [new Manager(), new Map()];
  return async ([text, buffers]) => {
    const { type, id, data, metadata } = JSON.parse(text);
    const message = { content: { comm_id: id, data }, metadata, buffers, parent_header: {} };
    if (type === "show") {
      const view = await manager.create_view(await manager.get_model(id));
      Widget.attach(view.luminoWidget, host);
    } else if (type === "comm_open") {
      comms.set(id, new WorkerComm(id, worker));
      await manager.handle_comm_open(comms.get(id), message);
    } else {
      comms.get(id)[type](message);
      if (type === "comm_close") comms.delete(id);
    }
  };
}
