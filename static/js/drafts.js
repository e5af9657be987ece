// Knows which forms hold typing that is not saved, and asks before any of it is thrown away.
// The marker is on an input of the form's state, which the server sets on a form that it refused.
const UNSAVED = "[data-unsaved]";

export const hasDraft = (root) => Boolean(root.querySelector(UNSAVED));

export const hasDraftWorthAsking = (root) => Boolean(root.querySelector(`form:not([data-disposable]) ${UNSAVED}`));

export function forgetDrafts(root) {
  for (const marker of root.querySelectorAll(UNSAVED)) delete marker.dataset.unsaved;
}

export function mayDiscard(...roots) {
  if (roots.some(hasDraftWorthAsking) && !confirm("Discard what you have typed?")) return false;
  roots.forEach(forgetDrafts);
  return true;
}

document.addEventListener("input", ({ target }) => {
  const marker = target.form?.elements.request_key;
  if (marker) marker.dataset.unsaved = "";
});

document.addEventListener("reset", ({ target }) => forgetDrafts(target));

document.addEventListener("submit", (event) => {
  if (!event.defaultPrevented) forgetDrafts(event.target);
});

addEventListener("beforeunload", (event) => {
  if (hasDraftWorthAsking(document)) event.preventDefault();
});
