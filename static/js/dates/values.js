// A box shows its date or time in the user's own words. Scripts deal in ISO values, through these.
// web/typed_dates.py writes and reads the same forms. Any other words are for the server to read.
const WEEKDAYS = "Sun Mon Tue Wed Thu Fri Sat".split(" ");
const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");

export const pad = (number, length = 2) => String(number).padStart(length, "0");

function isoDate(text) {
  const [, day, month, monthFirst, dayAfter, year] = text.match(/^\w{3},? (?:(\d\d?) (\w{3})|(\w{3}) (\d\d?)),? (\d{4})$/) ?? [];
  const iso = year ? `${year}-${pad(MONTHS.indexOf(month ?? monthFirst) + 1)}-${pad(day ?? dayAfter)}` : text;
  return /^\d{4}-\d\d-\d\d$/.test(iso) && new Date(iso).toJSON()?.startsWith(iso) ? iso : "";
}

function isoTime(text) {
  const [, hour, minute, half] = text.match(/^(1[0-2]|[1-9])(?::([0-5]\d))? ([ap])m$/) ?? [];
  if (half) return `${pad((hour % 12) + (half === "p" ? 12 : 0))}:${minute ?? "00"}`;
  return /^([01]\d|2[0-3]):[0-5]\d$/.test(text) ? text : "";
}

/** Empty while the box holds nothing, or words that have not been read yet. */
export const isoOf = (input) => (input.dataset.part === "time" ? isoTime : isoDate)(input.value.trim());

/** A date or a time, in the order and on the clock of the box's user. */
export function written(iso, { dataset }) {
  if (iso.includes(":")) {
    const [hour, minute] = iso.split(":");
    if (dataset.clock === "24") return iso;
    return `${hour % 12 || 12}${minute === "00" ? "" : `:${minute}`} ${hour < 12 ? "am" : "pm"}`;
  }
  if (!iso) return "";
  const date = new Date(iso);
  const [weekday, day, month, year] = [WEEKDAYS[date.getUTCDay()], date.getUTCDate(), MONTHS[date.getUTCMonth()], iso.slice(0, 4)];
  return dataset.order === "MDY" ? `${weekday}, ${month} ${day}, ${year}` : `${weekday} ${day} ${month} ${year}`;
}

export function show(input, iso) {
  input.value = written(iso, input);
}

/** Shows it, and tells the form as typing would. */
export function enter(input, iso) {
  show(input, iso);
  input.dispatchEvent(new Event("input", { bubbles: true }));
}
