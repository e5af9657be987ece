const MINUTE = 60_000;

// Moving an event's start moves its end too, so that it keeps its length.
export default function eventTimes(form, signal) {
  // Read as UTC, so that the browser's own clock changes play no part.
  const read = (side) => Date.parse(`${form[`${side}_date`].value}T${form[`${side}_time`].value || "00:00"}Z`);
  let length = read("end") - read("start");
  let leftMidnight = false;

  // What runs until midnight takes nothing of the next day, so All day ends on the day before.
  function switchAllDay(isOn) {
    const isChanged = isOn ? form.end_time.value === "00:00" : leftMidnight;
    leftMidnight = isOn && isChanged;
    if (!isChanged) return;
    const end = new Date(read("end") + (isOn ? -MINUTE : MINUTE)).toJSON();
    if (!end) return;
    [form.end_date.value, form.end_time.value] = end.slice(0, 16).split("T");
    if (form.end_date.value < form.start_date.value) form.end_date.value = form.start_date.value;
    length = read("end") - read("start");
  }

  form.addEventListener("input", ({ target }) => {
    if (target.name === "is_all_day") switchAllDay(target.checked);
    if (/^end_(date|time)$/.test(target.name)) length = read("end") - read("start");
    if (!target.name.startsWith("start_") || !target.value || !(length >= 0)) return;
    const end = new Date(read("start") + length).toJSON();
    if (end) [form.end_date.value, form.end_time.value] = end.slice(0, 16).split("T");
  }, { signal });
}
