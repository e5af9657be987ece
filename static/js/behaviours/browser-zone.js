// Chooses the browser's time zone in a new user's form, unless they have sent one already.
export default function browserZone(form) {
  const zone = form.dataset.chosen || Intl.DateTimeFormat().resolvedOptions().timeZone;
  if (!zone) return;
  form.elements.zone.value = form.elements.zone.defaultValue = zone;
}
