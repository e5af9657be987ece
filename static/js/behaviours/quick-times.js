// Buttons that fill in their form's date and time. The one that matches is marked.
import { enter, isoOf } from "../dates/values.js";

const FIELDS = ["date", "time"];

export default function quickTimes(group, signal) {
  const form = group.closest("form");

  function markChosen() {
    for (const button of group.children) {
      const isChosen = FIELDS.every((name) => isoOf(form.elements[name]) === button.dataset[name]);
      button.ariaCurrent = isChosen ? "true" : null;
    }
  }

  group.addEventListener("click", ({ target }) => {
    if (!target.dataset.date) return;
    for (const name of FIELDS) enter(form.elements[name], target.dataset[name]);
  }, { signal });
  form.addEventListener("input", markChosen, { signal });
  markChosen();
}
