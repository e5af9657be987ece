// Saves a note as it is typed. It writes to the fields only to restore a draft or take in a merge.
import { forgetDrafts } from "../drafts.js";
import { fill } from "../editor/field.js";
import { leavePanel, syncAddress } from "../navigation.js";
import { followCopiedLinks } from "../notes/copying.js";
import { Draft } from "../notes/draft.js";
import { insertFiles } from "../notes/inserting.js";
import { takeIn } from "../notes/merging.js";
import { hold, leftBehind, release } from "../notes/outbox.js";
import { livePreview } from "../notes/preview.js";
import { showStatus } from "../notes/status.js";
import { offerTemplates } from "../notes/templates.js";
import { editorTools } from "../notes/tools.js";
import { open, urls } from "../regions.js";

// Each save is a transaction and a refresh. Until it is sent, the draft is safe on this device.
const PAUSE_MS = 2000;
const LONGEST_WAIT_MS = 20_000;
const FIELDS = ["title", "body", "tags", "color"];

// Offline, one kept copy of the form starts every new note, so its id cannot be used as it is.
function freshId(offered) {
  const random = [...crypto.getRandomValues(new Uint8Array(12))].map((byte) => (byte % 16).toString(16));
  return offered.slice(0, -random.length) + random.join("");
}

class Editor {
  #pause;
  #deadline;

  constructor(form, signal) {
    Object.assign(this, { form, signal, redrawPreview: livePreview(form, signal) });
    const isNew = "isNew" in form.dataset;
    if (isNew) form.dataset.noteId = freshId(form.dataset.noteId);
    const was = { body: form.elements.body.defaultValue, tags: form.elements.tags.defaultValue };
    this.use(Draft.of({ id: form.dataset.noteId, base: form.dataset.base, was, isNew, occasion: isNew ? form.dataset.occasion : "" }));
    // A form that comes back with an error holds what the user wrote.
    const offered = form.querySelector(".errorlist") ? [] : ["title", "body", "tags"];
    for (const name of offered) this.draft.offer(name, form.elements[name].defaultValue);
    this.show();
  }

  use(draft) {
    this.draft = draft;
    hold(draft);
    draft.addEventListener("status", () => this.show(), { signal: this.signal });
    draft.addEventListener("merged", (event) => this.merge(event), { signal: this.signal });
  }

  merge(event) {
    // Writing to a field would break off the word that an input method is composing.
    if (this.isComposing) return event.preventDefault();
    for (const [name, stretches] of Object.entries(event.detail)) takeIn(this.form.elements[name], stretches);
    this.redrawPreview();
  }

  async restore(id) {
    const earlier = await leftBehind(id);
    if (!earlier || this.signal.aborted || this.draft.state.values) return;
    release(this.draft);
    this.use(earlier);
    this.fill(earlier.state.values);
    this.show();
    earlier.send();
  }

  values() {
    return Object.fromEntries(FIELDS.map((name) => [name, this.form.elements[name].value]));
  }

  fill(values) {
    for (const [name, value] of Object.entries(values)) fill(this.form.elements[name], value);
    this.redrawPreview();
  }

  typed() {
    this.draft.change(this.values());
    this.redrawPreview();
    if (this.draft.needsUser) this.show();
    clearTimeout(this.#pause);
    this.#pause = setTimeout(() => this.flush(), PAUSE_MS);
    this.#deadline ??= setTimeout(() => this.flush(), LONGEST_WAIT_MS);
  }

  flush() {
    clearTimeout(this.#pause);
    clearTimeout(this.#deadline);
    this.#deadline = null;
    return this.draft.send();
  }

  show() {
    showStatus(this.form, this.draft);
    if (this.draft.status === "discarded" && this.form.isConnected) return this.leave();
    if (this.draft.status !== "saved" || !this.form.isConnected) return;
    forgetDrafts(this.form);
    // A new note now has an address to reload.
    urls.panel = this.draft.answer.editUrl;
    syncAddress();
  }

  choose(keep) {
    const { base, newId } = this.draft.answer;
    const asNewNote = { id: newId, base, isNew: true, copiedFrom: this.draft.state.id };
    this.form.elements.body.focus();
    this.draft.choose({ values: this.values(), ...(newId ? asNewNote : { choice: { keep, seen: base } }) });
  }

  leave() {
    forgetDrafts(this.form);
    leavePanel();
  }

  async finish() {
    await this.flush();
    const { isUnsent, isNew, id } = this.draft.state;
    if (this.signal.aborted) return;
    const canWait = this.draft.status === "offline" && this.draft.isStored;
    if (isUnsent && canWait) this.leave();
    else if (isUnsent) this.form.querySelector("[data-when][tabindex]:not([hidden])")?.focus();
    else if (isNew) leavePanel();
    else open("panel", `/notes/${id}/`, { inPlace: true });
  }
}

const isTouched = (field) =>
  field.type === "radio" ? field.checked !== field.defaultChecked : field.value !== field.defaultValue;

export default function noteEditor(form, signal) {
  const editor = new Editor(form, signal);
  const on = (target, type, listener) => target.addEventListener(type, listener, { signal });

  insertFiles(editor);
  followCopiedLinks(editor);
  offerTemplates(editor);
  editorTools(form, signal);
  on(form, "input", () => editor.typed());
  on(form, "nexus:restore", () => editor.restore(form.dataset.restores));
  on(form, "compositionstart", () => (editor.isComposing = true));
  on(form, "compositionend", () => {
    editor.isComposing = false;
    editor.typed();
  });
  on(form, "focusout", () => editor.flush());
  on(form, "submit", (event) => {
    event.preventDefault();
    editor.finish();
  });
  on(form, "click", ({ target }) => {
    if (target.dataset.keeps) editor.choose(target.dataset.keeps);
    else if (target.matches("[data-discard]")) editor.draft.discard();
  });
  on(document, "visibilitychange", () => editor.flush());
  on(window, "pagehide", () => editor.flush());
  // Not even the note's deletion closes its editor, so no refresh is sent for it or heeded.
  for (const type of ["htmx:beforeRequest", "htmx:beforeOnLoad"]) {
    on(document.getElementById("refresh-panel"), type, (event) => {
      event.preventDefault();
      event.stopPropagation();
    });
  }
  signal.addEventListener("abort", () => release(editor.draft));

  // Typing can begin before this script has loaded.
  if ([...form.querySelectorAll("input[name], textarea")].some(isTouched)) editor.typed();
  editor.restore(form.dataset.restores || form.dataset.noteId);
}
