// The small month of a date box. Days are ISO dates, reckoned in UTC so that no clock change counts.
import { element } from "../elements.js";
import { listbox, option } from "./combobox.js";

const DAY_MS = 86_400_000;
const named = (iso, parts, locale = "en-GB") => new Date(iso).toLocaleDateString(locale, { timeZone: "UTC", ...parts });

export const addDays = (iso, days) => new Date(Date.parse(iso) + days * DAY_MS).toJSON().slice(0, 10);

export function todayIn(timeZone) {
  const parts = new Intl.DateTimeFormat("en", { timeZone, year: "numeric", month: "2-digit", day: "2-digit" }).formatToParts();
  return ["year", "month", "day"].map((name) => parts.find(({ type }) => type === name).value).join("-");
}

/** Monday is 0. */
export const weekdayOf = (iso) => (new Date(iso).getUTCDay() + 6) % 7;

/** A month that is too short for the day gives its last. */
export function addMonths(iso, months) {
  const date = new Date(iso);
  const day = date.getUTCDate();
  date.setUTCMonth(date.getUTCMonth() + months + 1, 0);
  date.setUTCDate(Math.min(day, date.getUTCDate()));
  return date.toJSON().slice(0, 10);
}

/** The month that holds `shown`. `turnTo(day)` is called to see another. */
export function month(shown, chosen, { userZone, firstWeekday, order }, turnTo) {
  const today = todayIn(userZone);
  const first = `${shown.slice(0, 8)}01`;
  const start = addDays(first, -((weekdayOf(first) - firstWeekday + 7) % 7));
  const days = Array.from({ length: 42 }, (_, index) => addDays(start, index));
  const title = named(first, { month: "long", year: "numeric" });
  const turn = (by, ariaLabel, sign) =>
    element("button", { type: "button", className: "icon-button", tabIndex: -1, ariaLabel, onclick: () => turnTo(addMonths(shown, by)) }, sign);
  const cells = days.map((date) => {
    const cell = option({ date }, String(Number(date.slice(8))));
    cell.className = "picker__day";
    cell.ariaLabel = named(date, { dateStyle: "full" }, order === "MDY" ? "en-US" : "en-GB");
    cell.ariaCurrent = date === chosen ? "true" : null;
    cell.dataset.day = date;
    cell.classList.toggle("picker__day--today", date === today);
    cell.classList.toggle("picker__day--outside", !date.startsWith(first.slice(0, 8)));
    return cell;
  });
  const initials = days.slice(0, 7).map((date) => element("span", {}, named(date, { weekday: "narrow" })));
  return [
    element("div", { className: "picker__bar" }, element("b", {}, title), turn(-1, "Previous month", "‹"), turn(1, "Next month", "›")),
    element("div", { className: "picker__days picker__weekdays", ariaHidden: "true" }, ...initials),
    listbox(title, cells, "picker__days"),
  ];
}
