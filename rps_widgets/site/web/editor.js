// The browser's half of workshop/editor.py: CodeMirror, and the code in the browser's storage.

import { defaultKeymap, history, historyField, historyKeymap } from "@codemirror/commands";
import { indentWithTab, isolateHistory, undo } from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import { bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { EditorState, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, WidgetType, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { BotHost } from "./bot-host.js";

const STORED_FIELDS = { history: historyField };
const MAX_STORED_LENGTH = 1_000_000; // a longer history would crowd out the games' saves

// The line of an error

class ErrorMessage extends WidgetType {
  constructor(message) {
    super();
    this.message = message;
  }

  toDOM() {
    const element = document.createElement("div");
    return Object.assign(element, { className: "rps-error-message", innerHTML: this.message });
  }
}

const showError = StateEffect.define();
const errorMarks = StateField.define({
  create: () => Decoration.none,
  update: (marks, { docChanged, effects }) =>
    effects.find((one) => one.is(showError))?.value ?? (docChanged ? Decoration.none : marks),
  provide: (field) => EditorView.decorations.from(field),
});

function markError(view, { line, html }) {
  if (line < 1 || line > view.state.doc.lines) {
    return view.dispatch({ effects: showError.of(Decoration.none) });
  }
  const { from, to } = view.state.doc.line(line);
  const marks = Decoration.set([
    Decoration.line({ class: "rps-error-line" }).range(from),
    Decoration.widget({ widget: new ErrorMessage(html), block: true, side: 1 }).range(to),
  ]);
  view.dispatch({ effects: [showError.of(marks), EditorView.scrollIntoView(from, { y: "center" })] });
}

// Storage

function stored(key) {
  try {
    const kept = JSON.parse(localStorage.getItem(key));
    return typeof kept.doc === "string" ? kept : null;
  } catch {
    return null;
  }
}

// A damaged undo history must cost neither the code nor the editor.
function restore(kept, starter, extensions) {
  try {
    return EditorState.fromJSON(kept, { extensions }, STORED_FIELDS);
  } catch {
    return EditorState.create({ doc: kept?.doc ?? starter, extensions });
  }
}

// Returns whether the browser took the code. It keeps the undo history too, if there is room.
function store(key, state) {
  const texts = [state.toJSON(STORED_FIELDS), state.toJSON()].map((one) => JSON.stringify(one));
  return texts.some((text) => {
    try {
      return text.length <= MAX_STORED_LENGTH && (localStorage.setItem(key, text), true);
    } catch {
      return false;
    }
  });
}

function replace(view, code, userEvent = "input") {
  const changes = { from: 0, to: view.state.doc.length, insert: code };
  view.dispatch({ changes, userEvent, annotations: isolateHistory.of("full") });
}

// The editor

function createEditor(parent, model, tell) {
  const key = `rps_widgets ${new URL(".", location).pathname} ${model.get("memory")}`;
  const sync = (state) => {
    model.set("code", state.doc.toString().toWellFormed());
    model.save_changes();
  };
  let wasSaved = true;
  const onUpdate = ({ docChanged, state, transactions }) => {
    if (!docChanged) return;
    sync(state);
    if (transactions.some((one) => one.isUserEvent("tab"))) return;
    if (wasSaved !== (wasSaved = store(key, state))) tell("saved", wasSaved);
  };
  const fits = ({ newDoc }) => newDoc.length <= model.get("max_length") || (tell("too_long"), false);
  const runKey = { key: "Mod-Enter", run: () => (tell("run"), true) };
  const extensions = [
    [pythonLanguage, syntaxHighlighting(classHighlighter), bracketMatching()],
    [indentUnit.of("    "), indentOnInput(), lineNumbers(), EditorView.lineWrapping],
    [history(), errorMarks, keymap.of([runKey, indentWithTab, ...defaultKeymap, ...historyKeymap])],
    EditorView.contentAttributes.of({ "aria-label": "Your bot", tabindex: "0" }),
    EditorView.updateListener.of(onUpdate),
    EditorState.changeFilter.of(fits),
  ];
  const state = restore(stored(key), model.get("code"), extensions);
  const view = new EditorView({ state, parent });
  sync(state);
  // Two tabs show one text, so that neither can overwrite what the other has written.
  const followOtherTab = () => {
    const code = wasSaved ? stored(key)?.doc : undefined;
    if (code !== undefined && code !== view.state.doc.toString()) replace(view, code, "tab");
  };
  for (const event of ["storage", "focus"]) addEventListener(event, followOtherTab);
  return view;
}

export default ({ DOMWidgetView }) =>
  class extends DOMWidgetView {
    render() {
      const tell = (event, ...values) => this.send({ event, values });
      const view = createEditor(this.el, this.model, tell);
      const bot = new BotHost((event, job, ...values) => this.send({ event, job, values }));
      const handlers = {
        replace: ({ code }) => replace(view, code),
        undo: () => undo(view),
        error: (error) => markError(view, error),
        ask: ({ job, text }) => bot.ask(job, text),
        stop: () => bot.restart(),
      };
      this.listenTo(this.model, "msg:custom", (message) => handlers[message.type](message));
      // Safari otherwise clears a site's storage after a week without a visit.
      navigator.storage?.persist?.().catch(console.warn);
    }
  };
