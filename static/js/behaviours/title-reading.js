// Shows what the title of a new item says, and moves that into the form's fields on leaving the title.
// Only what has been shown is moved, and "Keep as title" puts everything back.
import { isoOf } from "../dates/values.js";

const PAUSE_MS = 80;

export default function titleReading(shown, signal) {
  const form = shown.closest("form");
  const title = form.elements.title;
  let request = new AbortController();
  // The text that the chips on show were read from.
  let readText = null;
  let undoing = [];
  let isOff = false;

  async function read() {
    request.abort();
    request = new AbortController();
    const { signal: own } = request;
    const text = title.value;
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    const answer = await fetch(`${shown.dataset.url}&${new URLSearchParams({ text })}`, { signal: own, redirect: "error" });
    shown.innerHTML = answer.ok ? await answer.text() : "";
    readText = text;
    undoing = [];
  }

  function put(field, value) {
    if (field.type === "checkbox") field.checked = value;
    else {
      if (field.options && value && ![...field.options].some((option) => option.value === value)) {
        field.add(new Option(value, value));
      }
      field.value = value;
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
    const fields = names.map((name) => form.elements[name]).filter(Boolean);
    undoing = fields.map((field) => {
      const was = field.type === "checkbox" ? field.checked : field.value;
      return () => put(field, was);
    });
    for (const [name, value] of Object.entries(values)) if (form.elements[name]) put(form.elements[name], value);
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
    if (!isOff) read().catch(() => {});
  }, { signal });
  title.addEventListener("blur", () => document.hasFocus() && apply(), { signal });
  // Captured, so that the fields are filled before htmx gathers them.
  document.addEventListener("submit", ({ target }) => target === form && apply(), { signal, capture: true });

  shown.addEventListener("click", ({ target }) => {
    if (!target.closest("button")) return;
    isOff = true;
    request.abort();
    for (const undo of undoing.splice(0)) undo();
    shown.replaceChildren();
    title.focus();
  }, { signal });
}
