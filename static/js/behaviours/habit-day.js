// The number comes selected, so that typing replaces it and Enter alone keeps it.
export default function habitDay(form) {
  const box = form.elements.value;
  if (box && box.value === box.defaultValue) box.select();
}
