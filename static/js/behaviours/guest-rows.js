// Turns what is typed into rows of guests, suggests earlier ones, and shows when they are busy.
import { enter } from "../dates/values.js";

const PAUSE_MS = 150;
const OPTIONAL = " (optional)";
const ENTRY = /(?:"[^"]*"|[^,;\n])+/g;
const TIME_FIELDS = ["is_all_day", "start_date", "start_time", "end_date", "end_time", "zone", "end_zone"];

/** Gives a function that fills `target` from an address after a pause. A later call takes the place of an earlier one. */
function loader(target, then = () => {}) {
  let request;
  return async (url) => {
    request?.abort();
    const { signal } = (request = new AbortController());
    try {
      if (url) await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
      const answer = url && (await fetch(url, { signal, redirect: "error" }));
      target.innerHTML = answer?.ok ? (await answer.text()).trim() : "";
      then();
    } catch {
      // Guests can be typed without either.
    }
  };
}

export default function guestRows(root, signal) {
  const form = root.closest("form");
  const [box, options, list, times] = ["[role=combobox]", "[role=listbox]", ".guest-rows__list", ".guest-times"].map((each) => root.querySelector(each));
  const on = (target, type, act) => target.addEventListener(type, act, { signal });
  const rowOf = (text) => [...list.children].find((row) => row.dataset.guest.toLowerCase() === text.toLowerCase());
  const chosen = () => options.querySelector('[aria-selected="true"]');
  const loadTimes = loader(times);
  const loadOptions = loader(options, () => {
    for (const option of [...options.children]) if (rowOf(option.dataset.guest)) option.remove();
    options.hidden = !options.children.length;
    box.ariaExpanded = String(!options.hidden);
    box.removeAttribute("aria-activedescendant");
  });
  const suggest = () => loadOptions(`${root.dataset.suggestionsUrl}?${new URLSearchParams({ typed: box.value })}`);

  function showTimes() {
    const url = new URL(root.dataset.timesUrl, location);
    for (const [name, value] of new FormData(form)) {
      if (TIME_FIELDS.includes(name) || (name === box.name && value)) url.searchParams.append(name, value);
    }
    loadTimes(url.searchParams.has(box.name) && url);
  }

  // The form then knows that it holds something unsaved.
  const changed = (input) => input.dispatchEvent(new Event("input", { bubbles: true }));

  function setOptional(row, isOptional) {
    row.querySelector("[data-role]").ariaPressed = String(isOptional);
    const input = row.querySelector("input");
    input.value = input.value.replace(OPTIONAL, "") + (isOptional ? OPTIONAL : "");
    changed(input);
  }

  function add({ guest, label = guest.replace(/^@/, ""), detail = "" }, isOptional = false) {
    if (rowOf(detail || guest)) return;
    const row = list.appendChild(root.querySelector("template").content.firstElementChild.cloneNode(true));
    row.dataset.guest = detail || guest;
    row.querySelector("input").value = detail ? `"${label.replaceAll('"', "")}" <${detail}>` : guest;
    row.querySelectorAll(".tile, bdi").forEach((part, index) => (part.textContent = [[...label][0]?.toUpperCase(), label, detail][index]));
    for (const button of row.querySelectorAll("button")) button.ariaLabel += label;
    setOptional(row, isOptional);
  }

  function take(option) {
    if (option) add(option.dataset);
    for (const entry of option ? [] : (box.value.match(ENTRY) ?? [])) {
      const text = entry.replace(OPTIONAL, "").trim();
      const [, label, detail] = text.match(/^"?(.+?)"?\s*<([^<>]+)>$/) ?? [];
      if (text) add({ guest: text.includes("@") ? text : `@${text}`, label, detail }, entry.includes(OPTIONAL));
    }
    box.value = "";
    loadOptions();
    showTimes();
  }

  function step(by) {
    const all = [...options.children];
    const next = all.at((chosen() ? all.indexOf(chosen()) + by : Math.min(by, 0)) % all.length);
    for (const option of all) option.ariaSelected = String(option === next);
    box.setAttribute("aria-activedescendant", next.id);
  }

  on(box, "keydown", (event) => {
    const { key } = event;
    const isSeparator = key === "," && box.value.split('"').length % 2;
    if (event.ctrlKey || event.metaKey) return;
    if (isSeparator || (key === "Enter" && (box.value.trim() || chosen()))) take(chosen());
    else if (key === "ArrowDown" && options.hidden) suggest();
    else if (options.hidden) return;
    else if (key === "ArrowDown" || key === "ArrowUp") step(key === "ArrowDown" ? 1 : -1);
    else if (key === "Escape") loadOptions();
    else return;
    event.preventDefault();
  });
  on(box, "input", () => (document.activeElement === box ? suggest() : showTimes()));
  on(box, "click", suggest);
  on(box, "blur", () => {
    loadOptions();
    if (box.value) showTimes();
  });
  // The box keeps the focus.
  on(options, "mousedown", (event) => event.preventDefault());
  on(form, "input", ({ target }) => (TIME_FIELDS.includes(target.name) || list.contains(target)) && showTimes());
  on(root, "click", ({ target }) => {
    const [row, option, time] = [".guest-rows__row", "[role=option]", "[data-times]"].map((each) => target.closest(each));
    if (option) take(option);
    if (target.closest("[data-role]")) setOptional(row, row.querySelector("[data-role]").ariaPressed !== "true");
    if (target.closest("[data-remove]")) {
      changed(row.querySelector("input"));
      (row.nextElementSibling?.querySelector("[data-remove]") ?? box).focus();
      row.remove();
      showTimes();
    }
    if (!time) return;
    for (const [name, iso] of Object.entries(JSON.parse(time.dataset.times))) enter(form.elements[name], iso);
    // The choices are about to be drawn again.
    times.tabIndex = -1;
    times.focus({ preventScroll: true });
  });
  showTimes();
}
