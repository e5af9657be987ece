// TMDB's suggestions under the box that adds a title. Enter in the box still adds what was typed.
export default function filmSuggestions(list, signal) {
  const form = list.closest("form");
  const box = form.elements.title;
  const on = (target, name, listener) => target.addEventListener(name, listener, { signal });

  function close() {
    htmx.trigger(list, "htmx:abort");
    list.replaceChildren();
  }

  // A book's title is nothing to send to TMDB, nor is a box that has been emptied meanwhile.
  on(list, "htmx:beforeRequest", (event) => {
    if (event.target !== list || (box.value.trim() && form.elements.kind.value !== "OTHER")) return;
    event.preventDefault();
    list.replaceChildren();
  });

  on(form, "keydown", (event) => {
    if (!list.firstElementChild || event.target.matches("select")) return;
    const stops = [box, ...list.querySelectorAll("button")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) stops.at((stops.indexOf(event.target) + step) % stops.length).focus();
    else if (event.key === "Escape") (box.focus(), close());
    else return;
    event.preventDefault();
    event.stopPropagation();
  });

  // The button for more is about to be replaced, and the focus would be lost with it.
  on(list, "click", ({ target }) => target.closest("[data-more]")?.previousElementSibling?.focus());

  on(list, "htmx:afterRequest", ({ target, detail }) => {
    if (!(detail.successful && target.matches("[hx-post]"))) return;
    box.value = "";
    box.focus();
    // The answer's events must first reach the page through this button.
    setTimeout(close);
  });

  on(form, "submit", close);
  on(document, "pointerdown", ({ target }) => form.contains(target) || close());
}
