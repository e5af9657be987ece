// CodeMirror in the place of a textarea, which stays in its form, holds the text and fires the events.
import {
  Compartment, EditorState, EditorView, StyleModule, Transaction, defaultKeymap, dropCursor, history, historyKeymap, keymap,
  pasteURLAsLink, placeholder,
} from "../../vendor/codemirror-6/codemirror.min.js";
import { editors } from "./field.js";
import { takingFiles } from "./files.js";
import { FORMATS, formatKeys } from "./formatting.js";
import { listKeys } from "./lists.js";
import { livePreview } from "./live-preview.js";
import { linkTargets } from "./pills.js";
import { suggestLinks } from "./suggestions.js";
import { markdown } from "./syntax.js";
import { tables } from "./tables.js";

// The Content-Security-Policy forbids the style element that CodeMirror would add. In a layer, its rules yield to ours.
const sheet = new CSSStyleSheet();
document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
StyleModule.mount = (root, modules) => sheet.replaceSync(`@layer base {${modules.map((each) => each.getRules()).join("")}}`);
// With an EditContext, as on Android, a form would not hear that an input method is composing.
EditorView.EDIT_CONTEXT = false;

const IS_APPLE = /Mac|iPhone|iPad/.test(navigator.platform);
const SHARED_ATTRIBUTES = ["aria-describedby", "aria-invalid"];
// The bar of buttons that stays at the foot of a panel.
const COVERED_PX = 72;

export class MarkdownEditor {
  #host = document.createElement("markdown-editor");
  #attributes = new Compartment();
  #valueOnFocus;

  constructor(field, signal) {
    Object.assign(this, { field, signal, label: field.labels[0] });
    const hadFocus = document.activeElement === field;
    const selection = { anchor: field.selectionStart, head: field.selectionEnd };
    // A morph leaves it in the page, though the server knows nothing of it.
    this.#host.toggleAttribute("data-made-here");
    field.before(this.#host);
    this.view = new EditorView({ parent: this.#host, state: this.#newState(selection) });
    editors.set(field, this);
    field.focus = () => this.view.focus();
    this.#listen();
    this.follow();
    if (!hadFocus) return;
    this.view.focus();
    this.view.dispatch({ scrollIntoView: true });
  }

  /** Catches up with the textarea, which a script or a morph may have changed or moved. */
  follow() {
    const { field, view } = this;
    if (field.parentElement !== this.#host.parentElement) field.before(this.#host);
    // Moving the editor instead would cost it the focus.
    if (field.previousElementSibling !== this.#host) this.#host.after(field);
    // The field has one name, and that now belongs to the editor.
    this.label = field.labels[0] ?? this.label;
    this.label?.removeAttribute("for");
    if (field.value !== view.state.doc.toString()) view.setState(this.#newState({ anchor: field.value.length }));
    else view.dispatch({ effects: this.#attributes.reconfigure(this.#contentAttributes()) });
  }

  change(changes, selection, isTyped) {
    const annotations = isTyped ? [] : [Transaction.remote.of(true), Transaction.addToHistory.of(false)];
    this.view.dispatch({ changes, selection, annotations });
  }

  format(name) {
    FORMATS[name](this.view);
    this.view.focus();
  }

  #newState(selection) {
    const { field, signal } = this;
    const submit = () => {
      field.form?.requestSubmit();
      return true;
    };
    const extensions = [
      markdown,
      history(),
      linkTargets(field),
      livePreview,
      tables,
      suggestLinks(field),
      takingFiles(field, signal),
      listKeys(),
      keymap.of([{ key: "Mod-Enter", run: submit }, { key: "Ctrl-Enter", run: submit }, ...formatKeys, ...historyKeymap]),
      keymap.of(defaultKeymap.filter(({ key }) => key !== "Escape")),
      pasteURLAsLink,
      dropCursor(),
      field.placeholder ? placeholder(field.placeholder) : [],
      EditorView.lineWrapping,
      EditorView.perLineTextDirection.of(true),
      EditorView.scrollMargins.of(() => ({ bottom: COVERED_PX })),
      EditorView.updateListener.of((update) => update.docChanged && this.#report(update)),
      this.#attributes.of(this.#contentAttributes()),
    ];
    return EditorState.create({ doc: field.value, selection, extensions });
  }

  #contentAttributes() {
    const { field, label } = this;
    const shared = SHARED_ATTRIBUTES.filter((name) => field.hasAttribute(name)).map((name) => [name, field.getAttribute(name)]);
    return EditorView.contentAttributes.of({
      ...Object.fromEntries(shared),
      "aria-label": label?.textContent.trim() ?? field.name,
      "aria-autocomplete": "list",
      spellcheck: "true",
      autocorrect: "on",
      autocapitalize: "sentences",
    });
  }

  #report({ state, transactions }) {
    this.field.value = state.doc.toString();
    if (!transactions.every((each) => each.annotation(Transaction.remote))) this.#fire("input");
  }

  #fire(type) {
    this.field.dispatchEvent(new Event(type, { bubbles: true }));
  }

  #listen() {
    const { field, view, signal } = this;
    const on = (target, type, listener, capture) => target.addEventListener(type, listener, { signal, capture });
    // The browser's own event comes before the textarea has the text.
    on(this.#host, "input", (event) => event.stopPropagation());
    on(this.#host, "focusin", () => (this.#valueOnFocus = field.value));
    on(this.#host, "focusout", () => field.value !== this.#valueOnFocus && this.#fire("change"));
    on(document, "click", ({ target }) => this.label?.contains(target) && view.focus());
    on(document, "htmx:afterSwap", ({ target }) => target.contains(field) && this.follow());
    on(document, "reset", ({ target }) => target === field.form && setTimeout(() => signal.aborted || this.follow()));
    // The palette takes this key on the document, before it could reach the editor.
    on(window, "keydown", (event) => {
      const isHeld = IS_APPLE ? event.metaKey : event.ctrlKey;
      if (!(view.hasFocus && isHeld && event.key?.toLowerCase() === "k") || event.shiftKey || event.altKey) return;
      event.preventDefault();
      event.stopPropagation();
      this.format("link");
    }, true);
    signal.addEventListener("abort", () => {
      editors.delete(field);
      view.destroy();
      this.#host.remove();
    });
  }
}
