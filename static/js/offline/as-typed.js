export const element = (tag, className, textContent) =>
  Object.assign(document.createElement(tag), { className, textContent });

/** A note to show in place of an outdated one. Only the server renders Markdown, so this is its source. */
export function asTyped({ title, body }, className = "") {
  const typed = element("div", `as-typed stack ${className}`, "");
  if (title) typed.append(element("h2", "panel__title", title));
  typed.append(element("p", "prose", body));
  return typed;
}
