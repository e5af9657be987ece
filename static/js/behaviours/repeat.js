// Asks the server to redraw the repeat editor when one of its controls or the start changes.
// Saving does not wait for this: the server reads the same inputs again.
import { isoOf } from "../dates/values.js";

export default function repeat(editor, signal) {
  const form = editor.closest("form");
  const choice = editor.querySelector(".repeat__choice");
  const startFields = JSON.parse(editor.dataset.startFields);
  let pending;

  function address() {
    const url = new URL(editor.dataset.url, location);
    const values = new FormData(form);
    for (const [part, name] of Object.entries(startFields)) url.searchParams.set(part, values.get(name) ?? "");
    for (const [name, value] of values) {
      if (name.split("-")[0] === choice.name) url.searchParams.append(name, value);
    }
    return url;
  }

  async function redraw(isPreviewOnly) {
    pending?.abort();
    pending = new AbortController();
    const answer = await fetch(address(), { signal: pending.signal, redirect: "error" });
    if (!answer.ok) return;
    const page = new DOMParser().parseFromString(await answer.text(), "text/html");
    const selector = isPreviewOnly ? ".repeat__preview" : ".repeat";
    const target = isPreviewOnly ? editor.querySelector(selector) : editor;
    Idiomorph.morph(target, page.querySelector(selector).innerHTML, { morphStyle: "innerHTML" });
    editor.parentElement.querySelector(".errorlist")?.remove();
  }

  form.addEventListener("input", ({ target }) => {
    const isOwn = editor.contains(target);
    // A date that is half typed must not take the rule along.
    const day = form.elements[startFields.day];
    const hasDay = day.value ? isoOf(day) : startFields.other_day;
    const isStart = target.name && Object.values(startFields).includes(target.name) && hasDay;
    // Controls are never redrawn under the user's hand. A failure only leaves the preview behind.
    if (isOwn || isStart) redraw(isOwn && choice.value === "custom").catch(() => {});
  }, { signal });
}
