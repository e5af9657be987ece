// Asks for the page again in the browser's zone. It runs before anything is drawn in another.
{
  const { locale, timeZone, hour12 } = new Intl.DateTimeFormat(navigator.language, { hour: "numeric" }).resolvedOptions();
  const language = new Intl.Locale(locale);
  const url = new URL(location.href);
  url.searchParams.set("tz", timeZone ?? "UTC");
  if (hour12) url.searchParams.set("clock", "12");
  if ((language.getWeekInfo?.() ?? language.weekInfo)?.firstDay === 7) url.searchParams.set("week", "sun");
  location.replace(url);
}
