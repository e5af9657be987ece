// A date or a time: typed in words that the server reads, or picked from presets, a month or the half hours.
import { Combobox, fetchJson, listbox, option } from "./combobox.js";
import { addDays, addMonths, month, todayIn, weekdayOf } from "./month.js";
import { enter, isoOf, pad, show, written } from "./values.js";

const DAY_STEPS = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -7, ArrowDown: 7 };
const MONTH_STEPS = { PageUp: -1, PageDown: 1 };
const SATURDAY = 5;

class WordsBox extends Combobox {
  constructor(input, signal) {
    super(input, signal);
    this.last = isoOf(input);
    input.addEventListener("focus", () => (this.last = isoOf(input)), { signal });
  }

  get isSettled() {
    return !this.input.value.trim() || Boolean(isoOf(this.input));
  }

  /** A form can stay open past midnight. */
  get today() {
    return todayIn(this.input.dataset.userZone);
  }

  get partner() {
    return this.input.dataset.partners.split(" ").map((name) => this.input.form?.elements[name]).find((each) => each?.dataset?.part);
  }

  async settle() {
    const iso = isoOf(this.input);
    if (iso && written(iso, this.input) !== this.input.value) enter(this.input, iso);
    await super.settle();
  }

  async lookUp(text) {
    const { part, url } = this.input.dataset;
    const { problem, ...meant } = await fetchJson(url, { [part]: text });
    if (problem) return { options: [], problem };
    // A time alone leaves the day as it was.
    if (part === "date") meant.date ??= this.last || this.today;
    const parts = this.partner ? [meant.date, meant.time] : [meant[part]];
    return { meant, options: [option(meant, parts.filter(Boolean).map((iso) => written(iso, this.input)).join(", "))] };
  }

  take(value) {
    const { input, partner } = this;
    const other = value[partner?.dataset.part];
    // Both are in place before the form hears of either.
    if (other !== undefined) show(partner, other);
    enter(input, value[input.dataset.part]);
    if (other !== undefined) enter(partner, other);
  }
}

export class DateBox extends WordsBox {
  browse(shown = isoOf(this.input) || this.today) {
    const { input, today } = this;
    const { firstWeekday } = input.dataset;
    const next = (weekday) => addDays(today, ((weekday - weekdayOf(today) + 6) % 7) + 1);
    const weekend = weekdayOf(today) < SATURDAY ? "This weekend" : "Next weekend";
    const presets = { Today: today, Tomorrow: addDays(today, 1), [weekend]: next(SATURDAY), "Next week": next(firstWeekday === "6" ? 0 : firstWeekday) };
    const options = Object.entries(presets).map(([label, date]) => option({ date }, label, written(date, input).replace(/,? \d+$/, "")));
    if (input.value && !input.required) options.push(option({ date: "", time: "" }, "No date"));
    this.draw(listbox("Usual days", options, "picker__presets"), ...month(shown, isoOf(input), input.dataset, (day) => this.browse(day)));
  }

  move(key) {
    const { day } = this.active?.dataset ?? {};
    const presets = [...this.popup.querySelectorAll(".picker__presets > *")];
    const start = isoOf(this.input) || this.today;
    if (!presets.length) return super.move(key);
    if (key in MONTH_STEPS) this.#goTo(addMonths(day ?? start, MONTH_STEPS[key]));
    else if (day && key in DAY_STEPS) this.#goTo(addDays(day, DAY_STEPS[key]));
    else if (key === "ArrowDown") this.#stepTo(presets[presets.indexOf(this.active) + 1], start);
    else if (key === "ArrowUp") this.#stepTo(presets[presets.indexOf(this.active) - 1], start);
    else return false;
    return true;
  }

  #stepTo(preset, day) {
    if (preset) this.activate(preset);
    else this.#goTo(day);
  }

  #goTo(day) {
    this.browse(day);
    this.activate(this.popup.querySelector(`[data-day="${day}"]`));
  }
}

export class TimeBox extends WordsBox {
  browse() {
    const { input } = this;
    const chosen = isoOf(input);
    const halfHours = Array.from({ length: 48 }, (_, index) => `${pad(index >> 1)}:${index % 2 ? 30 : "00"}`);
    const times = [...new Set([...halfHours, chosen].filter(Boolean))].sort();
    const options = times.map((time) => Object.assign(option({ time }, written(time, input)), { ariaCurrent: time === chosen ? "true" : null }));
    const none = chosen && !input.required ? [listbox("Clear", [option({ time: "" }, "No time")])] : [];
    const list = Object.assign(listbox("Times", options, "picker__times"), { tabIndex: -1 });
    this.draw(...none, list);
    this.near = options[times.indexOf(chosen || "09:00")];
    list.scrollTop = this.near.offsetTop - list.clientHeight / 3;
  }

  move(key) {
    const isFirstStep = /^Arrow(Up|Down)$/.test(key) && !this.active && !this.input.value;
    if (isFirstStep) this.activate(this.near);
    return isFirstStep || super.move(key);
  }
}
