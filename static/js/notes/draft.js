// One editor's text on its way to the server. It is stored from the first key until it is saved.
import { csrfToken } from "../requests.js";
import { nameOf, store, unstore, user } from "./draft-store.js";
import { mergedText } from "./merging.js";

const TIMEOUT_MS = 20_000;
// Browsers let a request outlive its tab only if it is under 64 KiB.
const KEEPALIVE_BYTES = 60_000;
const TITLE_ROOM = 480;
const TOO_LARGE = { outcome: "refused", message: "This text is over the limit of 200 KB." };
const NEEDS_USER = ["conflict", "deleted", "refused"];

/** Fires "status" whenever `status` or `answer` changes, and "merged" before it takes in others' changes. */
export class Draft extends EventTarget {
  /** "", "saving", or the outcome of the last request. */
  status = "";
  answer = {};
  isStored = true;
  #sending = null;
  // What a template or the occasion has put in each field.
  #offered = { title: new Set(), body: new Set(), tags: new Set() };

  /** `state` is {key, id, isNew, base, was, values, isUnsent, unanswered, choice, isWaiting, refusal, copies, copiedFrom, occasion}. */
  constructor(state) {
    super();
    this.state = state;
  }

  static of(note) {
    // Two tabs on one note each have a key, so neither draft replaces the other.
    return new Draft({ ...note, key: `${note.id}.${crypto.getRandomValues(new Uint32Array(1))}` });
  }

  get needsUser() {
    return NEEDS_USER.includes(this.status);
  }

  /** Marks a text as not the user's own, and returns it. */
  offer(name, text) {
    this.#offered[name].add(text);
    return text;
  }

  isUntyped(name, text) {
    return !text.trim() || (this.state.isNew && this.#offered[name].has(text));
  }

  change(values) {
    const { isNew, unanswered } = this.state;
    // Tags alone make no note, but they do keep one that has a journal's title or a template's text.
    const hasText = (values.title + values.body).trim();
    const isBlank = !hasText || Object.keys(this.#offered).every((name) => this.isUntyped(name, values[name]));
    this.#update({ values, isUnsent: !(isNew && isBlank && !unanswered) });
    if (!this.state.isUnsent) this.#report("");
    else if (["", "saved", "refused"].includes(this.status)) this.#report("saving");
  }

  /** Answers a conflict or a deletion. `changes` go into the state. */
  async choose(changes) {
    this.#update({ ...changes, isUnsent: true });
    this.#report("saving");
    // A send that began before the choice has nothing to do, and must not be taken for this one.
    await this.#sending;
    await this.send();
  }

  /** Turns it into a note of its own. The id follows from the key, so two tabs make one copy. */
  saveAsCopy() {
    const { key, id, values, copies = 0 } = this.state;
    const title = `${[...values.title.trim()].slice(0, TITLE_ROOM).join("") || nameOf(this.state)} (offline copy)`;
    const copy = { id: `${id.slice(0, 28)}-${key.split(".").at(-1)}-${copies}`, base: "", isNew: true, copiedFrom: id, occasion: "" };
    return this.choose({ ...copy, copies: copies + 1, values: { ...values, title } });
  }

  discard() {
    this.#update({ isUnsent: false });
    this.#report("discarded");
  }

  /** Resolves once all is saved, or cannot be for now. */
  send() {
    this.#sending ??= this.#sendAll().finally(() => (this.#sending = null));
    return this.#sending;
  }

  async #sendAll() {
    while (this.state.isUnsent && !this.needsUser) {
      // A request that got no answer may have been applied. Repeating it first finds that out, so
      // that later typing is not taken to conflict with it.
      const values = this.state.unanswered ?? this.state.values;
      this.#update({ unanswered: values });
      const answer = await post(this.state, values);
      if (this.status === "discarded") return;
      if (["offline", "signedOut"].includes(answer.outcome)) {
        this.#update({ isWaiting: true });
        return this.#report(answer.outcome);
      }
      if (answer.outcome !== "merged") this.#accept(answer, values);
      else if (!this.#takeIn(answer, values)) return;
    }
  }

  #hasMoreThan(sent) {
    return JSON.stringify(sent) !== JSON.stringify(this.state.values);
  }

  /** Nothing has been saved, so a merge that typing has outdated is asked for again. False to wait. */
  #takeIn({ base, was, merged }, sent) {
    this.#update({ unanswered: null });
    if (this.#hasMoreThan(sent)) return true;
    if (!this.dispatchEvent(new CustomEvent("merged", { detail: merged, cancelable: true }))) return false;
    const texts = Object.fromEntries(Object.entries(merged).map(([name, stretches]) => [name, mergedText(stretches)]));
    this.#update({ base, was: { ...this.state.was, ...was }, values: { ...sent, ...texts }, choice: null });
    return true;
  }

  #accept(answer, sent) {
    const hasMore = this.#hasMoreThan(sent);
    const isSaved = answer.outcome === "saved";
    // Another tab may have made the note of this occasion first.
    const saved = { id: answer.id, occasion: "", base: answer.base, was: sent, isNew: false, choice: null, isUnsent: hasMore };
    if (!hasMore) saved.copiedFrom = "";
    const isRefused = answer.outcome === "refused";
    this.#update({ unanswered: null, isWaiting: isRefused, refusal: answer.message, ...(isSaved && saved) });
    this.#report(hasMore ? "saving" : answer.outcome, answer);
    // The note goes with the event, for an offline copy that is not renewed in time.
    const note = { id: this.state.id, base: answer.base, values: sent };
    if (isSaved) htmx.trigger(document.body, "nexus:saved", { note });
  }

  #update(changes) {
    Object.assign(this.state, changes);
    if (this.state.isUnsent) this.isStored = store(this.state);
    else unstore(this.state);
  }

  #report(status, answer = this.answer) {
    Object.assign(this, { status, answer });
    this.dispatchEvent(new Event("status"));
  }
}

async function post({ id, isNew, base, was = {}, choice, copiedFrom = "", occasion = "" }, values) {
  const body = new URLSearchParams({ ...values, ...choice, user, id, base, occasion, is_new: isNew, copied_from: copiedFrom });
  for (const name of ["body", "tags"]) if (was[name] !== values[name]) body.set(`was_${name}`, was[name] ?? "");
  try {
    const response = await fetch("/notes/autosave/", {
      method: "POST",
      body,
      headers: { "X-CSRFToken": csrfToken() ?? "", "HX-Request": "true" },
      keepalive: String(body).length < KEEPALIVE_BYTES,
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    if (response.headers.get("Content-Type") === "application/json") return await response.json();
    if ([401, 403].includes(response.status)) return { outcome: "signedOut" };
    return [400, 413].includes(response.status) ? TOO_LARGE : { outcome: "offline" };
  } catch {
    return { outcome: "offline" };
  }
}
