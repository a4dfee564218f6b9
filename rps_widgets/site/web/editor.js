// The browser's half of workshop/editor.py: CodeMirror, with the code of the pupil who is there.

import { defaultKeymap, history, historyField, historyKeymap } from "@codemirror/commands";
import { indentWithTab, isolateHistory, redo, undo } from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import { bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { ChangeSet, EditorState, StateEffect, StateField, countColumn } from "@codemirror/state";
import { Decoration, EditorView, WidgetType, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { BotHost } from "./bot-host.js";
import { SavedWork, isBlocked, read } from "./saved-work.js";

// The marker is in this bundle, so that both start their workers from one snapshot.
export { MarkerModel } from "./marker.js";

export { LiveFormView } from "./live-form.js";

const STORED_FIELDS = { history: historyField };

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
    effects.find((effect) => effect.is(showError))?.value ?? (docChanged ? Decoration.none : marks),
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

// Changes to the text

// Python refuses a block that mixes tabs with the spaces that the editor indents by.
function tabsToSpaces(code) {
  const margins = [...code.matchAll(/^ *\t[ \t]*/gm)];
  const tree = margins.length ? pythonLanguage.parser.parse(code) : null;
  return margins
    .filter(({ index }) => !tree.resolveInner(index).name.endsWith("String"))
    .map(({ 0: margin, index }) => {
      return { from: index, to: index + margin.length, insert: " ".repeat(countColumn(margin, 4)) };
    });
}

const tidyChanges = (maxLength, onTooLong) =>
  EditorState.transactionFilter.of((change) => {
    if (!change.docChanged) return change;
    const changes = ChangeSet.of(tabsToSpaces(change.newDoc.toString()), change.newDoc.length);
    if (changes.newLength > maxLength) return onTooLong(), [];
    return changes.empty ? change : [change, { changes, sequential: true }];
  });

function replace(view, code, userEvent = "input") {
  const changes = { from: 0, to: view.state.doc.length, insert: code };
  view.dispatch({ changes, userEvent, annotations: isolateHistory.of("full") });
}

const pythonEditing = (model, label, onUpdate, onTooLong) => [
  [pythonLanguage, syntaxHighlighting(classHighlighter), bracketMatching()],
  [indentUnit.of("    "), indentOnInput(), lineNumbers(), EditorView.lineWrapping],
  [history(), keymap.of([indentWithTab, ...defaultKeymap, ...historyKeymap])],
  EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
  EditorView.updateListener.of(onUpdate),
  tidyChanges(model.get("max_length"), onTooLong),
];

function sendCode(model, { state }) {
  model.set("code", state.doc.toString().toWellFormed());
  model.save_changes();
}

// A damaged undo history must cost neither the code nor the editor.
function restore(kept, starter, extensions) {
  try {
    return EditorState.fromJSON(kept, { extensions }, STORED_FIELDS);
  } catch {
    return EditorState.create({ doc: kept?.doc ?? starter, extensions });
  }
}

// One pupil's editor. The next pupil gets a new one, so that Undo cannot reach this one's code.
class PupilEditor {
  constructor(parent, model, tell) {
    Object.assign(this, { model, tell, isSaved: true, closing: new AbortController() });
    this.work = new SavedWork(model.attributes);
    const kept = read(this.work.key);
    this.view = new EditorView({ state: restore(kept, model.get("starter"), this.extensions()), parent });
    sendCode(this.model, this.view);
    this.listenToPage();
    this.older = this.work.olderCode().filter(({ doc }) => doc !== model.get("starter"));
    const offers = this.older.map(({ title, doc }) => [title, doc.trimEnd().split("\n").length]);
    tell("opened", Boolean(kept), isBlocked(), offers);
  }

  extensions() {
    const runKey = { key: "Mod-Enter", run: () => (this.tell("run"), true) };
    const onUpdate = ({ docChanged, transactions }) => {
      if (!docChanged) return;
      sendCode(this.model, this.view);
      if (!transactions.some((change) => change.isUserEvent("tab"))) this.save();
    };
    const tooLong = () => this.tell("too_long");
    return [keymap.of([runKey]), errorMarks, pythonEditing(this.model, "Your bot", onUpdate, tooLong)];
  }

  listenToPage() {
    const on = (type, listener) => addEventListener(type, listener, { signal: this.closing.signal });
    on("focus", () => this.followOtherTab());
    on("storage", ({ key, newValue }) => {
      if (key === this.work.key && newValue === null) this.tell("erased", true);
      else this.followOtherTab();
    });
    on("beforeunload", (event) => this.isSaved || event.preventDefault());
    // The Back button can bring a page back just as it was left, and to the next pupil.
    on("pageshow", ({ persisted }) => persisted && this.isSaved && this.tell("returned"));
    on("keydown", (event) => {
      const isSaveKey = (event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "s";
      if (!isSaveKey || event.altKey || event.shiftKey || !this.view.dom.checkVisibility()) return;
      event.preventDefault();
      this.followOtherTab();
      this.tell("save_key", this.save());
    });
  }

  save() {
    const wasSaved = this.isSaved;
    this.isSaved = this.work.write(this.view.state.toJSON(STORED_FIELDS));
    if (this.isSaved !== wasSaved) this.tell("saved", this.isSaved);
    if (this.isSaved && this.claimedKey) this.work.withdraw(this.claimedKey);
    return this.isSaved;
  }

  // Two tabs show one text, so that neither can overwrite what the other has written.
  followOtherTab() {
    const code = this.isSaved ? read(this.work.key)?.doc : undefined;
    if (code !== undefined && code !== this.view.state.doc.toString()) replace(this.view, code, "tab");
  }

  // Its undo history stays behind, since that may hold the code of those who sat here before.
  claim(place) {
    const [{ key, doc }] = this.older.splice(place, 1);
    this.claimedKey = key;
    const changes = { from: 0, to: this.view.state.doc.length, insert: doc };
    this.view.dispatch({ changes, filter: false, annotations: isolateHistory.of("full") });
  }

  erase() {
    if (this.claimedKey) this.work.withdraw(this.claimedKey);
    this.view.destroy(); // or one more key would save it all again
    this.tell("erased", this.work.erase());
  }

  close() {
    this.closing.abort();
    this.view.destroy();
  }
}

// One of a teacher's files, which Python keeps.
export const CodeBoxView = ({ DOMWidgetView }) =>
  class extends DOMWidgetView {
    render() {
      const { model } = this;
      const onUpdate = (update) => update.docChanged && sendCode(model, update);
      const extensions = pythonEditing(model, model.get("label"), onUpdate, () => this.send({}));
      const view = new EditorView({ doc: model.get("code"), extensions, parent: this.el });
      this.once("remove", () => view.destroy());
    }
  };

export default ({ DOMWidgetView }) =>
  class extends DOMWidgetView {
    render() {
      const tell = (event, ...values) => this.send({ event, values });
      let editor = null;
      const openForPupil = () => {
        editor?.close();
        editor = this.model.get("pupil") ? new PupilEditor(this.el, this.model, tell) : null;
      };
      openForPupil();
      this.listenTo(this.model, "change:pupil", openForPupil);
      const bot = new BotHost((event, job, ...values) => this.send({ event, job, values }));
      const handlers = {
        replace: ({ code }) => replace(editor.view, code),
        undo: () => undo(editor.view),
        redo: () => redo(editor.view),
        claim: ({ place }) => editor.claim(place),
        erase: () => editor.erase(),
        error: (error) => markError(editor.view, error),
        ask: ({ job, text }) => bot.ask(job, text),
        stop: () => bot.restart(),
      };
      this.listenTo(this.model, "msg:custom", (message) => handlers[message.type](message));
      // The screen hands its focus on to the box for the name, whichever of the two comes first.
      const focusName = () => document.querySelector(".rps-workshop:focus [name=pupil]")?.focus();
      addEventListener("focusin", focusName);
      new MutationObserver(focusName).observe(document.body, { childList: true, subtree: true });
      // Safari otherwise clears a site's storage after a week without a visit.
      navigator.storage?.persist?.().catch(console.warn);
    }
  };
