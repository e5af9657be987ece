// Gives a new user's form the clock, the date order and the first weekday of the browser's language.
export default function browserFormats(holder) {
  const { elements } = holder.closest("form");
  const { locale, hour12 } = new Intl.DateTimeFormat(undefined, { hour: "numeric" }).resolvedOptions();
  const parts = new Intl.DateTimeFormat().formatToParts().map(({ type }) => type);
  const language = new Intl.Locale(locale);
  // Monday is 1 here and 0 to the server. Firefox does not say.
  const firstDay = (language.getWeekInfo?.() ?? language.weekInfo)?.firstDay;
  elements.uses_24_hours.value = !hour12;
  elements.date_order.value = parts.indexOf("month") < parts.indexOf("day") ? "MDY" : "DMY";
  elements.first_weekday.value = firstDay ? firstDay - 1 : "";
}
