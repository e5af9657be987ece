// What the date, time and zone boxes share: a popup of options, while the focus stays in the box.
import { element } from "../elements.js";

const MARGIN = 8;
const TYPING_PAUSE_MS = 80;

/** Choosing it hands `value` to the box. */
export function option(value, label, detail = "") {
  const aside = detail ? [element("span", { className: "muted push" }, detail)] : [];
  return element("div", { role: "option", className: "menu__item", choice: value }, label, ...aside);
}

export const listbox = (name, options, className = "") => element("div", { role: "listbox", ariaLabel: name, className }, ...options);

export const note = (text) => element("p", { className: "picker__note", role: "status" }, text);

export async function fetchJson(address, query) {
  const answer = await fetch(`${address}?${new URLSearchParams(query)}`, { redirect: "error", signal: AbortSignal.timeout(5000) });
  if (!answer.ok) throw new Error(answer.statusText);
  return answer.json();
}

/**
 * A subclass gives `isSettled` (the text needs no reading), `browse()` (draws what is offered without typing),
 * `lookUp(text)` (resolves to {options, problem, meant}) and `take(value)`.
 */
export class Combobox {
  popup = element("div", { className: "picker", popover: "manual" });
  #lookup = {};
  #pause;
  #wasFocused = false;

  constructor(input, signal) {
    this.input = input;
    Object.assign(input, { role: "combobox", ariaExpanded: "false" });
    const on = (target, type, act, capture = false) => target?.addEventListener(type, act, { signal, capture });
    on(input, "pointerdown", (event) => this.#press(event));
    on(input, "click", () => this.#click());
    on(input, "input", (event) => event.isTrusted && this.#type());
    on(input, "keydown", (event) => this.#key(event));
    on(input, "blur", () => this.#leave());
    // Another script has set the value.
    on(input, "change", (event) => event.isTrusted || this.settle());
    on(input.form, "submit", (event) => this.#holdSubmit(event), true);
    // Otherwise the box would lose the focus.
    on(this.popup, "mousedown", (event) => event.preventDefault());
    on(this.popup, "click", ({ target }) => this.#choose(target.closest('[role="option"]')));
    on(document, "scroll", ({ target }) => this.popup.contains(target) || this.#place(), true);
    on(visualViewport, "resize", () => this.#place());
    signal.addEventListener("abort", () => this.popup.remove());
    if (input.matches(":focus") && !this.isSettled) this.#type();
    else if (input.matches("[data-opens]:focus")) this.browse();
  }

  get isOpen() {
    return this.popup.matches(":popover-open");
  }

  get options() {
    return [...this.popup.querySelectorAll('[role="option"]')];
  }

  get active() {
    return this.isOpen ? this.popup.querySelector('[aria-selected="true"]') : null;
  }

  draw(...parts) {
    const { input, popup } = this;
    if (input.inputMode === "none") parts.push(this.#keyboardButton());
    popup.replaceChildren(...parts);
    popup.id = `${input.id || input.name}-picker`;
    popup.dataset.part = input.dataset.part;
    popup.querySelectorAll('[role^="listbox"], [role="option"]').forEach((each, index) => (each.id = `${popup.id}-${index}`));
    // Outside the regions, where a morph would remove it, yet never inert behind a dialog.
    if (!popup.isConnected) (input.closest("dialog") ?? document.body).append(popup);
    popup.togglePopover(true);
    input.ariaExpanded = "true";
    input.setAttribute("aria-controls", [...popup.querySelectorAll('[role="listbox"]')].map(({ id }) => id).join(" ") || popup.id);
    this.activate(null);
    this.#place();
  }

  close() {
    clearTimeout(this.#pause);
    this.popup.remove();
    this.input.ariaExpanded = "false";
    this.input.removeAttribute("aria-controls");
    this.input.removeAttribute("aria-activedescendant");
  }

  activate(chosen) {
    for (const each of this.options) each.ariaSelected = String(each === chosen);
    if (chosen) this.input.setAttribute("aria-activedescendant", chosen.id);
    else this.input.removeAttribute("aria-activedescendant");
    chosen?.scrollIntoView({ block: "nearest" });
  }

  /** Says whether the key moved through the options. */
  move(key) {
    const [step, { options }] = [{ ArrowDown: 1, ArrowUp: -1 }[key], this];
    if (!step) return false;
    const current = options.find((each) => each.ariaCurrent === "true");
    const index = options.indexOf(this.active ?? current);
    this.activate(options.at(index < 0 ? Math.min(step, 0) : (index + step) % options.length));
    return true;
  }

  /** Turns words into the value that they mean. What cannot be read stays, for the server to refuse. */
  async settle() {
    const text = this.input.value;
    if (this.isSettled) return;
    const { meant } = await this.#read(text);
    if (meant && this.input.value === text) this.take(meant);
  }

  #read(text) {
    if (this.#lookup.text !== text) {
      const failed = () => {
        this.#lookup = {};
        return { options: [], problem: "Nexus cannot be reached. This is read when you save." };
      };
      this.#lookup = { text, answer: this.lookUp(text.trim()).catch(failed) };
    }
    return this.#lookup.answer;
  }

  #type() {
    clearTimeout(this.#pause);
    if (this.isSettled) return this.input.value ? this.close() : this.browse();
    this.activate(null);
    this.#pause = setTimeout(() => this.#suggest(), TYPING_PAUSE_MS);
  }

  async #suggest() {
    const text = this.input.value;
    const { options, problem } = await this.#read(text);
    if (this.input.value !== text || !this.input.matches(":focus")) return;
    this.draw(options.length ? listbox("Suggestions", options) : note(problem));
    this.activate(options[0]);
  }

  #open() {
    if (this.isSettled) this.browse();
    else this.#suggest();
  }

  // A phone's keyboard would cover the month, so it comes with the second tap.
  #press({ pointerType }) {
    this.#wasFocused = this.input.matches(":focus");
    const isBrowsing = pointerType === "touch" && !this.#wasFocused && this.input.dataset.part !== "zone";
    this.input.inputMode = isBrowsing ? "none" : "";
  }

  #click() {
    if (!this.#wasFocused) this.input.select();
    this.#open();
  }

  #keyboardButton() {
    const onclick = ({ target }) => {
      target.remove();
      this.input.blur();
      this.input.focus();
      this.input.select();
    };
    return element("button", { type: "button", className: "button button--quiet button--block", onclick }, "Type it");
  }

  #leave() {
    this.input.inputMode = "";
    this.close();
    this.settle();
  }

  #key(event) {
    const { key } = event;
    if (event.ctrlKey || event.metaKey) return;
    if (key === "Tab" && this.active) return this.take(this.active.choice);
    if (key === "Enter" && (this.active || !this.isSettled)) {
      this.#accept();
    } else if (key === "Escape" && this.isOpen) {
      this.close();
      // A field that is edited in place is cancelled by the same press.
      if (this.input.closest(".in-place")) return;
    } else if (key === "ArrowDown" && !this.isOpen) {
      this.#open();
    } else if (!(this.isOpen && this.move(key))) {
      return;
    }
    event.preventDefault();
  }

  async #accept() {
    const text = this.input.value;
    const chosen = this.active ?? (await this.#read(text)).options[0];
    if (this.input.value !== text) return;
    if (chosen) this.#choose(chosen, true);
    else this.#suggest();
  }

  #choose(chosen, isByKey = false) {
    if (!chosen) return;
    this.take(chosen.choice);
    this.close();
    this.input.select();
    this.input.dispatchEvent(new CustomEvent("nexus:picked", { bubbles: true, detail: { isByKey } }));
  }

  // Other fields may follow this one, as an event's end follows its start, so they must hear of it first.
  async #holdSubmit(event) {
    const { form, value } = this.input;
    this.close();
    if (this.isSettled || this.heldFor === value) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    this.heldFor = value;
    await this.settle();
    if (this.isSettled) this.heldFor = null;
    if (form.isConnected) form.requestSubmit(event.submitter?.form ? event.submitter : null);
  }

  #place() {
    if (!this.isOpen) return;
    const { popup, popup: { style } } = this;
    const box = this.input.getBoundingClientRect();
    const above = box.top - visualViewport.offsetTop - MARGIN;
    const below = visualViewport.offsetTop + visualViewport.height - box.bottom - MARGIN;
    style.removeProperty("--room");
    const isBelow = below >= Math.min(popup.offsetHeight + 4, above);
    // While nothing is being typed, a whole month matters more than the box that it covers.
    const covers = this.input.inputMode === "none" && popup.offsetHeight + 4 > Math.max(above, below);
    style.setProperty("--room", `${covers ? above + box.height + below : (isBelow ? below : above) - 4}px`);
    const top = isBelow ? box.bottom + 4 : box.top - 4 - popup.offsetHeight;
    style.top = `${covers ? box.bottom + below - popup.offsetHeight : top}px`;
    style.left = `${Math.max(MARGIN, Math.min(box.left, innerWidth - popup.offsetWidth - MARGIN))}px`;
  }
}
