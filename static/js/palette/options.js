// The palette's list of choices, and the underlines in its input.
export const palette = document.getElementById("palette");
export const input = palette.querySelector("input");
export const list = palette.querySelector('[role="listbox"]');

// With none chosen, the words decide.
const TYPES = ["", ...palette.dataset.types.split(" ")];

const notice = palette.querySelector('[role="status"]');
const mirror = palette.querySelector(".palette__mirror");

const options = () => [...list.querySelectorAll('[role="option"]')];
export const selected = () => list.querySelector('[aria-selected="true"]');
export const createOption = () => list.querySelector("[data-create]");

export function select(chosen) {
  for (const option of options()) option.ariaSelected = String(option === chosen);
  if (chosen) input.setAttribute("aria-activedescendant", chosen.id);
  else input.removeAttribute("aria-activedescendant");
  palette.querySelector("[data-verb]").textContent = chosen?.dataset.create ? "Create" : chosen?.dataset.text ? "Choose" : "Open";
}

export function move(step) {
  const all = options();
  select(all.at((all.indexOf(selected()) + step) % all.length));
  if (selected() === all[0]) list.scrollTop = 0;
  else selected()?.scrollIntoView({ block: "nearest" });
}

let drawings = 0;

function draw(rows, message) {
  list.replaceChildren(...rows);
  notice.textContent = message;
  // New ids each time, or a screen reader would not read out the new first choice.
  drawings += 1;
  options().forEach((option, index) => (option.id = `palette-option-${drawings}-${index}`));
  list.hidden = rows.length === 0;
  list.scrollTop = 0;
  input.ariaExpanded = String(!list.hidden);
  palette.querySelector("[data-change-type]").hidden = !createOption();
  palette.querySelector("[data-chip-keys]").hidden = !list.querySelector("[data-chip]");
  select(list.querySelector("[data-text]") ?? options()[0]);
}

export function show(html) {
  const { content } = Object.assign(document.createElement("template"), { innerHTML: html });
  draw([...content.querySelector("[data-options]").children], content.querySelector("[data-notice]").textContent);
  mirror.replaceChildren(...content.querySelector("[data-mirror]").childNodes);
  followInput();
}

/** Without the server there is one choice: to keep the text, to be understood later. */
export function showOffline(type) {
  const text = input.value.trim();
  const wanted = type ? `the new ${type.toLowerCase()}` : "something to add";
  if (!text || text.startsWith(">")) return clear(`Nexus cannot be reached. You can still type ${wanted}.`);
  const option = palette.querySelector("[data-offline]").content.firstElementChild.cloneNode(true);
  Object.assign(option.dataset, { type, nextType: TYPES[(TYPES.indexOf(type) + 1) % TYPES.length] });
  option.querySelector(".quick-add__title").textContent = text;
  option.querySelector("[data-action]").textContent = `Add ${type.toLowerCase()}`;
  draw([option], "Nexus cannot be reached, so search is off. What you add is sent later.");
  mirror.replaceChildren();
}

export function clear(message = "") {
  draw([], message);
  mirror.replaceChildren();
}

/** Keeps the underlines that come before the first change, until the server sends new ones. */
export function followInput() {
  const kept = [];
  let rest = input.value;
  for (const part of mirror.childNodes) {
    if (!rest.startsWith(part.textContent)) break;
    kept.push(part);
    rest = rest.slice(part.textContent.length);
  }
  mirror.replaceChildren(...kept, rest);
  mirror.scrollLeft = input.scrollLeft;
}

input.addEventListener("scroll", () => (mirror.scrollLeft = input.scrollLeft));
