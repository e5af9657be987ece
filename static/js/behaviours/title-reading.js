// Shows what the title of a new item says, and moves that into the form's fields on leaving the title.
// "Keep as title" puts everything back.
import { isoOf } from "../dates/values.js";
import { fill } from "../editor/field.js";

// Longer than the gap between two letters, since each reading is a request.
const PAUSE_MS = 350;
const PATIENCE_MS = 5000;
// These keep what they hold, and gain what the title says.
const JOINERS = { description: "\n\n", tags: ", ", labels: ", ", guests: ", " };

const joined = (field, value) => (field.name in JOINERS && field.value.trim() ? field.value + JOINERS[field.name] + value : value);

export default function titleReading(shown, signal) {
  const form = shown.closest("form");
  const title = form.elements.title;
  let request = new AbortController();
  // The text that the chips on show were read from.
  let readText = null;
  let undoing = [];
  let isOff = false;
  // The reading that is on its way.
  let pending = null;
  let endPause = () => {};

  async function read() {
    const own = AbortSignal.any([request.signal, AbortSignal.timeout(PATIENCE_MS)]);
    const text = title.value;
    await new Promise((resolve) => setTimeout((endPause = resolve), PAUSE_MS));
    const answer = await fetch(`${shown.dataset.url}&${new URLSearchParams({ text })}`, { signal: own, redirect: "error" });
    shown.innerHTML = answer.ok ? await answer.text() : "";
    readText = text;
    undoing = [];
    if (document.activeElement !== title) apply();
  }

  function stopReading() {
    request.abort();
    request = new AbortController();
    pending = null;
  }

  function startReading() {
    stopReading();
    // Offline, the title stays a title.
    const reading = (pending = read().catch(() => {}).then(() => pending === reading && (pending = null)));
  }

  // What is saved must not depend on how soon Enter follows the last letter. A new doubt is shown first.
  async function holdSubmit(event) {
    event.preventDefault();
    event.stopImmediatePropagation();
    const [text, hadDoubt] = [title.value, hasDoubt()];
    endPause();
    await pending;
    if (!signal.aborted && title.value === text && (hadDoubt || !hasDoubt())) form.requestSubmit(event.submitter);
  }

  const hasDoubt = () => Boolean(shown.querySelector(".quick-add__doubt"));

  function put(field, value) {
    if (field.type === "checkbox") field.checked = value;
    else {
      if (field.options && value && ![...field.options].some((option) => option.value === value)) {
        field.add(new Option(value, value));
      }
      fill(field, value);
    }
    const changed = field instanceof RadioNodeList ? [...field].find(({ checked }) => checked) : field;
    for (const type of ["input", "change"]) changed?.dispatchEvent(new Event(type, { bubbles: true }));
  }

  function putAlarms(minutes) {
    for (const remover of form.querySelectorAll(".alarms__remove")) remover.closest(".alarms__row").remove();
    for (const value of minutes) {
      const row = form.querySelector(".alarms template").content.firstElementChild.cloneNode(true);
      const select = row.querySelector("select");
      if (!select.querySelector(`[value="${value}"]`)) {
        const option = select.appendChild(new Option("", value));
        option.dataset.suits = "";
        option.dataset.timed = option.dataset.allDay = `${value} min before`;
      }
      form.querySelector(".alarms__add").before(row);
      put(select, String(value));
    }
  }

  function putLength(minutes) {
    const { start_date: day, start_time: time, end_date: endDay, end_time: endTime } = form.elements;
    const end = new Date(Date.parse(`${isoOf(day)}T${isoOf(time)}Z`) + minutes * 60_000).toJSON();
    if (!end) return;
    put(endDay, end.slice(0, 10));
    put(endTime, end.slice(11, 16));
  }

  function apply() {
    if (isOff || readText !== title.value) return;
    readText = null;
    const { minutes, reminder_minutes: alarms, ...values } = JSON.parse(shown.firstElementChild?.dataset.values ?? "{}");
    // A start carries its end along, so the end goes back too, and last.
    const names = [...Object.keys(values), ...(form.elements.end_date ? ["end_date", "end_time"] : [])];
    const fields = names.map((name) => form.elements.namedItem(name)).filter(Boolean);
    undoing = fields.map((field) => {
      const was = field.type === "checkbox" ? field.checked : field.value;
      return () => put(field, was);
    });
    for (const [name, value] of Object.entries(values)) {
      const field = form.elements.namedItem(name);
      if (field) put(field, joined(field, value));
    }
    if (minutes) putLength(minutes);
    if (alarms) {
      const were = [...form.querySelectorAll(".alarms select")].map(({ value }) => value);
      undoing.push(() => putAlarms(were));
      putAlarms(alarms);
    }
  }

  title.addEventListener("input", ({ isTrusted }) => {
    if (!isTrusted) return;
    if (!title.value) isOff = false;
    if (!isOff) startReading();
  }, { signal });
  // A late reading must not overwrite a field that the user has gone on to fill.
  form.addEventListener("input", ({ isTrusted, target }) => {
    if (!isTrusted || target === title || !pending) return;
    stopReading();
    shown.replaceChildren();
  }, { signal });
  title.addEventListener("blur", () => {
    endPause();
    if (document.hasFocus()) apply();
  }, { signal });
  // Captured, so that the fields are filled before htmx gathers them.
  document.addEventListener("submit", (event) => {
    if (event.target !== form) return;
    if (pending) holdSubmit(event);
    else apply();
  }, { signal, capture: true });

  shown.addEventListener("click", ({ target }) => {
    if (!target.closest("button")) return;
    isOff = true;
    stopReading();
    for (const undo of undoing.splice(0)) undo();
    shown.replaceChildren();
    title.focus();
  }, { signal });

  // It was typed while this script was on its way.
  if (title.value !== title.defaultValue) startReading();
}
