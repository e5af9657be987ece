import { isoOf, show } from "../dates/values.js";

const MINUTE = 60_000;

// Moving an event's start moves its end too, so that it keeps its length.
export default function eventTimes(form, signal) {
  // Read as UTC, so that the browser's own clock changes play no part.
  const read = (side) => Date.parse(`${isoOf(form[`${side}_date`])}T${isoOf(form[`${side}_time`]) || "00:00"}Z`);
  let length = read("end") - read("start");
  let leftMidnight = false;

  function showEnd(end) {
    show(form.end_date, end.slice(0, 10));
    show(form.end_time, end.slice(11, 16));
  }

  // What runs until midnight takes nothing of the next day, so All day ends on the day before.
  function switchAllDay(isOn) {
    const isChanged = isOn ? isoOf(form.end_time) === "00:00" : leftMidnight;
    leftMidnight = isOn && isChanged;
    if (!isChanged) return;
    const end = new Date(read("end") + (isOn ? -MINUTE : MINUTE)).toJSON();
    if (!end) return;
    showEnd(end);
    if (isoOf(form.end_date) < isoOf(form.start_date)) form.end_date.value = form.start_date.value;
    length = read("end") - read("start");
  }

  form.addEventListener("input", ({ target }) => {
    if (target.name === "is_all_day") switchAllDay(target.checked);
    // Words such as "fri 3pm" give a time to an event that had none.
    if (target.name === "start_time" && form.is_all_day.checked) form.is_all_day.click();
    if (/^end_(date|time)$/.test(target.name)) length = read("end") - read("start");
    if (!target.name?.startsWith("start_") || !isoOf(target) || !(length >= 0)) return;
    const end = new Date(read("start") + length).toJSON();
    if (end) showEnd(end);
  }, { signal });
}
