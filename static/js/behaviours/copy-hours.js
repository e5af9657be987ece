// A button that gives its day's hours and break to the other days of the form.
import { enter, isoOf } from "../dates/values.js";
import { toast } from "../toasts.js";

const timesOf = (day) => [...day.querySelectorAll('[data-part="time"]')];

export default function copyHours(button, signal) {
  button.addEventListener("click", () => {
    const day = button.closest(".working-day");
    const times = timesOf(day);
    const unread = times.find((input) => input.value.trim() && !isoOf(input));
    if (unread) return unread.focus();
    const others = [...button.form.querySelectorAll(".working-day")].filter((other) => other !== day);
    for (const other of others) timesOf(other).forEach((input, index) => enter(input, isoOf(times[index])));
    // Days off stay off, unless the copy would then reach no day.
    const switches = others.map((other) => other.querySelector(".switch"));
    if (!switches.some((each) => each.checked)) for (const each of switches) each.click();
    const count = switches.filter((each) => each.checked).length;
    toast({ message: `Copied to ${count} ${count === 1 ? "day" : "days"}` });
  }, { signal });
}
