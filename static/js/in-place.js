// Edits a value where it stands, with a few fields of its item's own form.
// Enter or leaving saves, and Escape cancels. One value is open at a time.
import { mayDiscard } from "./drafts.js";
import { main, panel, urls } from "./regions.js";

const FIRST_FIELD = '.in-place__fields :is(input:not([type="hidden"], [type="checkbox"], [type="radio"]), textarea, select, :checked)';

let current;
// The editor whose save has been answered, until the page shows it.
let saved;

export async function edit(link) {
  if (saved?.form?.isConnected) return saved.openNext(link.dataset.edit);
  const slot = link.closest("[data-editable]");
  // While a form is open nothing is refreshed, so two of them would show stale values.
  if (current?.slot.isConnected || !mayDiscard(panel)) return;
  const editor = (current = new InPlaceEditor(slot, link));
  await editor.load();
}

const valuesOf = (form) => JSON.stringify([...new FormData(form)].filter(([name]) => !name.endsWith("-drawn-for")));

class InPlaceEditor {
  #listening = new AbortController();
  #opened;
  #isByPointer = false;
  // What the user went on to do, which waits until the save has shown.
  #next;

  constructor(slot, link) {
    Object.assign(this, { slot, link, fields: link.dataset.edit, region: panel.contains(slot) ? panel : main });
  }

  get form() {
    return this.slot.querySelector(".in-place");
  }

  async load() {
    const { slot, link } = this;
    const url = new URL(link.href);
    url.searchParams.set("only", this.fields);
    slot.dataset.keep = "";
    // requests.js has told the user of any failure.
    await htmx.ajax("GET", url.href, { source: link, target: slot, swap: "beforeend" }).catch(() => {});
    if (!this.form?.isConnected) return this.#end();
    slot.dataset.editing = "";
    this.#opened = valuesOf(this.form);
    this.#hold();
    this.#listen();
    const field = slot.querySelector(FIRST_FIELD) ?? slot.querySelector(".in-place__fields :is(input, button)");
    field.dataset.opens = "";
    // A phone's keyboard would cover the month.
    if (field.dataset.part && matchMedia("(pointer: coarse)").matches) field.inputMode = "none";
    field.focus();
    if (field.matches('input[type="text"], input[type="number"]')) field.select();
    // A box whose script is there already opens its choices on a click.
    if (field.matches('[role="combobox"]')) field.click();
  }

  openNext(fields) {
    this.#next = () => this.#linkFor(fields)?.click();
  }

  #listen() {
    const on = (target, type, act, capture = false) => target.addEventListener(type, act, { signal: this.#listening.signal, capture });
    on(document, "pointerdown", () => (this.#isByPointer = true), true);
    on(document, "keydown", () => (this.#isByPointer = false), true);
    on(document, "click", (event) => this.#click(event), true);
    on(this.slot, "keydown", (event) => this.#key(event));
    on(this.slot, "input", () => delete this.form.dataset.disposable);
    on(this.slot, "change", ({ target }) => this.#change(target));
    on(this.slot, "nexus:picked", (event) => this.#picked(event));
    on(this.slot, "focusout", (event) => this.#focusOut(event));
    on(this.slot, "htmx:confirm", (event) => this.#beforeSending(event));
    on(this.slot, "htmx:afterSettle", () => this.#refused());
    on(this.slot, "htmx:afterRequest", ({ detail }) => detail.successful || (this.#next = null));
    on(this.slot, "nexus:saved", (event) => this.#saved(event));
  }

  // No refresh replaces a form that holds a draft.
  #hold() {
    this.form.elements.request_key.dataset.unsaved = "";
  }

  get #isChanged() {
    return valuesOf(this.form) !== this.#opened;
  }

  #refused() {
    this.#next = this.#opened = null;
    delete this.form.dataset.disposable;
  }

  #key(event) {
    if (event.key !== "Escape" || event.defaultPrevented) return;
    event.preventDefault();
    // A long text is too much to lose to a key that also closes lists.
    if (this.form.querySelector("textarea") && this.#isChanged && !mayDiscard(this.slot)) return;
    this.#cancel();
    this.link.focus();
  }

  // Closing on the press would move what is being clicked, so a pointer leaves with its click.
  #click(event) {
    const { target } = event;
    if (!this.form?.isConnected) return this.#end();
    if (target.closest("[data-cancel-edit]")) {
      this.#cancel();
      return this.link.focus();
    }
    // A picker that has redrawn itself has let go of what was clicked.
    if (this.slot.contains(target) || target.closest(".picker, .cm-tooltip, [role='listbox'], #toasts, .mail-question")) return;
    if (!this.#isChanged) return this.#cancel();
    event.preventDefault();
    event.stopImmediatePropagation();
    const fields = target.closest("[data-editable]")?.querySelector("[data-edit]")?.dataset.edit;
    const control = target.closest("a, button, summary");
    this.#next = () => (control?.isConnected ? control : this.#linkFor(fields))?.click();
    this.form.requestSubmit();
  }

  #focusOut({ relatedTarget }) {
    if (this.#isByPointer || !relatedTarget || this.slot.contains(relatedTarget) || relatedTarget.closest(".mail-question")) return;
    if (this.#isChanged) this.form.requestSubmit();
    else this.#cancel();
  }

  // A choice that is all there is to say needs no Save.
  #change(field) {
    const isAlone = this.slot.querySelectorAll(".in-place__fields > .field").length === 1;
    if (isAlone && this.#isByPointer && field.matches('.field > select, .in-place__fields [type="radio"], .switch')) this.form.requestSubmit();
  }

  #picked({ target, detail }) {
    const others = [...this.slot.querySelectorAll('.in-place__fields :is(input:not([type="hidden"]), select)')].filter((each) => each !== target);
    const isTime = target.dataset.part === "time";
    const isAll = others.length < 2 && others.every((each) => (isTime ? each.dataset.part : !each.value));
    if (detail.isByKey || isAll) this.form.requestSubmit();
  }

  #beforeSending(event) {
    const scopes = this.form.querySelector(".in-place__scopes");
    const isUnanswered = scopes && event.detail.triggeringEvent?.submitter?.name !== "scope";
    if (event.target !== this.form || (this.#isChanged && !isUnanswered)) return;
    event.preventDefault();
    if (this.#isChanged) {
      scopes.hidden = false;
      scopes.querySelector("button").focus();
      this.#next = null;
    } else {
      this.#cancel();
      this.link.focus();
    }
  }

  #saved({ detail }) {
    // The refresh morphs the form away, which keeps the scroll. Only a new address is opened.
    if (detail.panel === urls.panel || this.region === main) detail.panel = null;
    const hadFocus = this.slot.contains(document.activeElement);
    const { form, region } = this;
    const shown = new AbortController();
    const finish = () => {
      shown.abort();
      if (saved === this) saved = null;
      // The refresh has failed if the form is still there.
      if (form.isConnected) this.#remove();
      if (this.#next) this.#next();
      else if (hadFocus && !document.querySelector(".in-place")) this.#linkFor(this.fields)?.focus({ preventScroll: true });
    };
    region.addEventListener("htmx:afterSettle", ({ target }) => target === region && finish(), { signal: shown.signal });
    const failures = ["htmx:sendError", "htmx:timeout", "htmx:responseError"];
    for (const failure of failures) document.addEventListener(failure, finish, { signal: shown.signal });
    form.inert = true;
    saved = this;
    this.#end();
  }

  #linkFor(fields) {
    return [...this.region.querySelectorAll("[data-edit]")].find((link) => link.dataset.edit === fields);
  }

  #cancel() {
    this.#end();
    this.#remove();
    // It may have held a refresh back.
    htmx.trigger(document.body, "nexus:refresh", { skipsPoll: true });
  }

  #remove() {
    this.form.remove();
    delete this.slot.dataset.editing;
  }

  #end() {
    this.#listening.abort();
    delete this.slot.dataset.keep;
    if (current === this) current = null;
  }
}
