// data-key="n" clicks its element. Esc closes the panel, and Ctrl/Cmd+Enter submits a form.
const TYPING = 'textarea, select, [contenteditable], input:not([type="checkbox"], [type="radio"])';
const KEY_NAMES = { ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓" };

const help = document.getElementById("shortcuts");

/** For a key that a script handles: whether it is meant for the page, and not for a field, a menu or a dialog. */
export const isShortcut = (event) =>
  !(event.defaultPrevented || event.repeat || event.altKey || event.ctrlKey || event.metaKey) &&
  !event.target.matches(TYPING) && !document.querySelector("dialog[open], .menu:popover-open");

// Of two elements with one key the later wins, so the panel comes before the page.
function shortcutsIn(root) {
  const usable = [...root.querySelectorAll("[data-key]")].filter((element) => !element.disabled);
  return new Map(usable.map((element) => [element.dataset.key, element]));
}

function describe(element) {
  const copy = element.cloneNode(true);
  copy.querySelectorAll("kbd, .nav-row__count").forEach((part) => part.remove());
  return element.getAttribute("aria-label") ?? copy.textContent.trim();
}

function showHelp() {
  const rows = [...shortcutsIn(document)].map(([key, element]) => {
    const row = help.querySelector("template").content.cloneNode(true);
    row.querySelector("dt").textContent = describe(element);
    row.querySelector("kbd").textContent = KEY_NAMES[key] ?? (/^[A-Z]$/.test(key) ? "⇧" : "") + key[0].toUpperCase() + key.slice(1);
    return row;
  });
  // Keys that click nothing are described by the page that handles them.
  const described = [...document.querySelectorAll("template[data-shortcuts]")].map(({ content }) => content.cloneNode(true));
  help.querySelector("[data-page-keys]").replaceChildren(...rows, ...described);
  help.showModal();
}

function elementFor(event) {
  const dialog = document.querySelector("dialog[open]");
  if (event.key === "Escape") {
    // The browser closes dialogs and menus by itself.
    if (dialog || document.querySelector(":popover-open")) return null;
    return document.querySelector("#panel [data-close]");
  }
  if (event.target.matches(TYPING)) return null;
  if (event.key.startsWith("Arrow") && event.target.matches("input")) return null;
  return shortcutsIn(dialog ?? document).get(event.key);
}

document.addEventListener("keydown", (event) => {
  // Many keyboards type a bracket with AltGr or Option.
  const isAltSymbol = event.altKey && /^[^\w\s]$/.test(event.key);
  if (event.defaultPrevented || (event.altKey && !isAltSymbol)) return;
  if ((event.ctrlKey || event.metaKey) && !isAltSymbol) {
    if (event.key !== "Enter" || !event.target.form) return;
    event.preventDefault();
    event.target.form.requestSubmit();
    return;
  }
  const element = elementFor(event);
  if (!element) return;
  event.preventDefault();
  if (!event.repeat) element.click();
});

document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-show-shortcuts]")) showHelp();
  else if (target === help) help.close();
});
