// The note editor's full page, Enter in its title, and the buttons that a phone has in place of keys.
import { editors } from "../editor/field.js";

export function editorTools(form, signal) {
  const on = (target, type, listener) => target.addEventListener(type, listener, { signal });
  const [shell, button, { body }] = [form.closest(".shell"), document.getElementById("note-full-page"), form.elements];

  function showFullPage(isShown = !shell.hasAttribute("data-full-page")) {
    shell.toggleAttribute("data-full-page", isShown);
    button.ariaPressed = String(isShown);
  }

  on(button, "click", () => {
    showFullPage();
    body.focus();
  });
  on(form.closest("#panel"), "keydown", (event) => {
    const isToggle = (event.ctrlKey || event.metaKey) && event.shiftKey && event.key?.toLowerCase() === "f";
    const isWayBack = event.key === "Escape" && shell.hasAttribute("data-full-page") && !document.querySelector(":popover-open");
    if (event.defaultPrevented || !(isToggle || isWayBack)) return;
    event.preventDefault();
    showFullPage();
  });
  signal.addEventListener("abort", () => showFullPage(false));

  on(form.elements.title, "keydown", (event) => {
    if (event.key !== "Enter" || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    body.focus();
  });

  // Otherwise the text would lose the focus, and a phone its keyboard.
  on(form, "mousedown", (event) => event.target.closest("[data-format]") && event.preventDefault());
  on(form, "click", ({ target }) => {
    const format = target.closest("[data-format]")?.dataset.format;
    if (format) editors.get(body)?.format(format);
  });
}
