// The browser's half of LiveForm in teach/setting/widgets.py.

import { SavedWork } from "./saved-work.js";

// Safari lets only a click write to the clipboard, so the write begins before the text is known.
async function copyOnceKnown(text) {
  const blob = text.then((known) => (known ? new Blob([known], { type: "text/plain" }) : Promise.reject()));
  blob.catch(() => {}); // there is no link, and Python says why
  try {
    await navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
    return true;
  } catch {
    await text;
    return false; // a page without HTTPS has no clipboard
  }
}

export const LiveFormView = ({ DOMWidgetView }) =>
  class extends DOMWidgetView {
    render() {
      this.model.set("site", location.origin + location.pathname);
      this.model.save_changes();
      const on = (type, selector, listener) =>
        addEventListener(type, ({ target }) => target.matches?.(selector) && listener(target), true);
      on("input", "[data-rps-field]", (field) => this.typed(field));
      on("change", "[data-rps-files]", (input) => this.sendFiles(input));
      on("click", "[data-rps-copy]", () => this.copy());
      on("focus", ".rps-set [readonly]", (input) => input.select());
      this.listenTo(this.model, "msg:custom", ({ type, text, texts, work }) => {
        if (type === "erase") return new SavedWork(work).eraseThisAssignment();
        if (type === "copy") return this.resolveText?.(text);
        for (const [name, value] of Object.entries(texts)) {
          document.querySelector(`[data-rps-field="${name}"]`).value = value;
        }
      });
    }

    typed(field) {
      const drawing = Number(field.closest("[data-rps-drawing]")?.dataset.rpsDrawing ?? 0);
      this.send({ event: "typed", values: [field.dataset.rpsField, field.value.toWellFormed(), drawing] });
    }

    async sendFiles(input) {
      const files = [...input.files];
      // One byte more than the limit is enough for Python to refuse files of any size.
      let room = this.model.get("max_bytes") + 1;
      const contents = files.map((file) => {
        const part = file.slice(0, room);
        room -= part.size;
        return part.arrayBuffer();
      });
      const values = files.map(({ name }) => name);
      if (files.length) this.send({ event: "files", values }, await Promise.all(contents));
      input.value = ""; // or choosing the same file again would do nothing
    }

    async copy() {
      const text = new Promise((resolve) => (this.resolveText = resolve));
      this.send({ event: "copied", values: [await copyOnceKnown(text)] });
    }
  };
