// Ctrl/Cmd+K. The server works out the choices, and a key only acts on those for the text as it is.
import { modal } from "../regions.js";
import { isAway } from "../retrying.js";
import { toasts } from "../toasts.js";
import { clear, createOption, followInput, input, list, move, palette, select, selected, show, showOffline } from "./options.js";

const PAUSE_MS = 60;
const TIMEOUT_MS = 10_000;
const IS_APPLE = /Mac|iPhone|iPad/.test(navigator.platform);
// With an end, the form was for a span drawn on the calendar, which the palette would lose.
const NEW_FORM = /\/(task|event|reminder)s\/new\/(?!.*[?&]end=)/;

let type = "";
// The topic of the Create row's chip whose choices are on show.
let chip = "";
let request = new AbortController();
// Resolves to whether the choices on show answer the latest request.
let loading = Promise.resolve(false);
// Keys wait here, in order, for their choices to arrive.
let keys = Promise.resolve();
// Rises with each edit, opening and closing, which drops the keys that still wait.
let edition = 0;
let isCreating = false;
let wasAway = false;

async function fetchChoices(signal, pause) {
  await new Promise((resolve) => setTimeout(resolve, pause));
  let status = 0;
  const query = new URLSearchParams({ q: input.value, type, chip, after: input.value.slice(input.selectionEnd) });
  try {
    const response = await fetch(`${palette.dataset.url}?${query}`, {
      headers: { "HX-Request": "true" },
      signal: AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]),
    });
    const html = await response.text();
    signal.throwIfAborted();
    status = response.status;
    wasAway = isAway(status);
    if (!response.ok || response.redirected || !html) throw new Error(response.statusText);
    show(html);
    return true;
  } catch {
    if (signal.aborted) return false;
    wasAway = isAway(status);
    if (wasAway) showOffline(type);
    else clear("That did not work, or you are signed out. Press Enter to try again.");
    return wasAway;
  }
}

function load(pause = 0) {
  request.abort();
  request = new AbortController();
  loading = fetchChoices(request.signal, pause);
  if (!wasAway) return;
  // On a connection that hangs, no key should wait for one more request to time out.
  showOffline(type);
  loading = Promise.resolve(true);
}

function whenLoaded(act) {
  const pressedIn = edition;
  keys = keys.then(async () => {
    const isLoaded = await loading;
    if (pressedIn === edition && palette.open) isLoaded ? act() : load();
  });
}

function edited(pause) {
  edition += 1;
  chip = "";
  if (!input.value) type = "";
  followInput();
  load(pause);
}

/** What is typed goes before `ending`. */
function openPalette(ending = "") {
  if (palette.open) return input.select();
  input.value = ending;
  clear();
  // Everything outside a modal dialog is inert, and a refusal's toast must be seen.
  palette.append(toasts);
  palette.showModal();
  input.setSelectionRange(0, 0);
  edited();
}

function openChip(topic) {
  chip = topic;
  load();
}

/** Past either end, the choices close. */
function stepToChip(step) {
  const topics = [...list.querySelectorAll("[data-chip]")].map(({ dataset }) => dataset.chip);
  if (topics.length) openChip(topics[topics.indexOf(chip) + step] ?? "");
}

/** A chip's choice or a suggestion rewrites the text, so the text always says everything. */
function applyEdit({ dataset }) {
  input.value = dataset.text;
  type = dataset.type || type;
  const caret = dataset.text.length - dataset.after.length;
  input.setSelectionRange(caret - dataset.selected.length, caret);
  edited();
}

function changeType() {
  type = createOption()?.dataset.nextType ?? "";
  load();
}

async function create(option) {
  if (isCreating) return;
  isCreating = true;
  const { dataset } = option;
  const values = { text: input.value, type: dataset.type, read_at: option.querySelector('[name="read_at"]')?.value ?? "" };
  if (matchMedia("(width < 720px)").matches) values.is_phone = "true";
  // With no answer it is queued. requests.js tells of any other failure, and the text stays.
  await htmx.ajax("POST", dataset.create, { source: input.form, values, swap: "none" }).catch(() => {});
  isCreating = false;
}

document.addEventListener("keydown", (event) => {
  // On a Mac, Ctrl+K deletes to the end of the line.
  const isHeld = event.metaKey || (event.ctrlKey && !IS_APPLE);
  if (!isHeld || event.shiftKey || event.altKey || event.key?.toLowerCase() !== "k") return;
  event.preventDefault();
  openPalette();
}, { capture: true });

document.addEventListener("click", ({ target }) => {
  const opener = target.closest("[data-show-palette]");
  if (!opener) return;
  openPalette(opener.dataset.showPalette);
  type = opener.dataset.type ?? "";
  if (type) load();
});

// A form for a new item that cannot be fetched gives way to the palette, whose text can wait.
// Captured, so that requests.js does not report the failure.
for (const failure of ["htmx:sendError", "htmx:timeout", "htmx:responseError"]) {
  document.addEventListener(failure, (event) => {
    const { xhr, requestConfig: { verb, path, headers } } = event.detail;
    const kind = verb === "get" && !headers["Nexus-In-Place"] && path.match(NEW_FORM)?.[1];
    if (!kind || !isAway(xhr.status) || event.target.id !== "panel") return;
    event.stopPropagation();
    wasAway = true;
    openPalette();
    type = kind.toUpperCase();
    load();
  }, { capture: true });
}

input.addEventListener("input", () => edited(PAUSE_MS));

input.addEventListener("keydown", (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const mayCreate = /^\s*[^\s>]/.test(input.value);
  const isAtEnd = input.selectionStart === input.value.length && !event.shiftKey;
  const sideways = { ArrowRight: (chip || (isAtEnd && mayCreate && !event.repeat)) && 1, ArrowLeft: chip && -1 }[event.key];
  if (step) whenLoaded(() => move(step));
  else if (sideways) whenLoaded(() => stepToChip(sideways));
  else if (event.key === "Escape" && chip) openChip("");
  else if (event.key === "Tab" && !event.shiftKey && mayCreate) whenLoaded(() => (selected()?.dataset.text ? applyEdit(selected()) : changeType()));
  else return;
  event.preventDefault();
});

input.form.addEventListener("submit", (event) => {
  event.preventDefault();
  whenLoaded(() => selected()?.click());
});

for (const ending of ["nexus:saved", "nexus:queued"]) input.form.addEventListener(ending, () => palette.close());

list.addEventListener("pointermove", ({ target }) => {
  const option = target.closest('[role="option"]');
  if (option && option !== selected()) select(option);
});

// The input keeps the focus, so that typing can go on after any click.
palette.addEventListener("mousedown", (event) => {
  if (event.target.closest('[role="option"], .palette__keys')) event.preventDefault();
});

palette.addEventListener("click", ({ target }) => {
  if (target === palette || target.closest('.palette__close, a[role="option"]')) palette.close();
  else if (target.closest("[data-text]")) applyEdit(target.closest("[data-text]"));
  else if (target.closest("[data-chip]")) openChip(target.closest("[data-chip]:not([data-is-open])")?.dataset.chip ?? "");
  else if (target.closest("[data-create]")) whenLoaded(() => createOption() && create(createOption()));
  else if (target.closest("[data-change-type]")) whenLoaded(changeType);
  else if (target.closest("[data-commands]")) {
    input.value = ">";
    input.focus();
    edited();
  }
});

palette.addEventListener("close", () => {
  if (palette.open) return;
  edition += 1;
  request.abort();
  (modal.open ? modal : document.body).append(toasts);
});

document.documentElement.toggleAttribute("data-apple", IS_APPLE);
