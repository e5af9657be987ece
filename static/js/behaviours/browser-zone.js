// Chooses the browser's time zone in a new user's form, unless they have sent one already.
export default function browserZone(form) {
  chooseFormats(form);
  const zone = form.dataset.chosen || Intl.DateTimeFormat().resolvedOptions().timeZone;
  if (!zone) return;
  form.elements.zone.value = form.elements.zone.defaultValue = zone;
}

/** The clock, the date order and the first weekday of the browser's language. */
function chooseFormats({ elements }) {
  const { locale, hour12 } = new Intl.DateTimeFormat(navigator.language, { hour: "numeric" }).resolvedOptions();
  const parts = new Intl.DateTimeFormat(locale).formatToParts().map(({ type }) => type);
  const language = new Intl.Locale(locale);
  // Monday is 1 here and 0 to the server. Firefox does not say.
  const firstDay = (language.getWeekInfo?.() ?? language.weekInfo)?.firstDay;
  elements.uses_24_hours.value = !hour12;
  elements.date_order.value = parts.indexOf("month") < parts.indexOf("day") ? "MDY" : "DMY";
  elements.first_weekday.value = firstDay ? firstDay - 1 : "";
}
