// A list's titles: adding one after another, and moving them by drag or by keys.
import "../../vendor/sortablejs-1.15.7/Sortable.min.js";
import { open } from "../regions.js";

const OPTIONS = {
  filter: "button",
  preventOnFilter: false,
  // A finger that moves at once is scrolling.
  delay: 250,
  delayOnTouchOnly: true,
  touchStartThreshold: 6,
  forceFallback: true,
  fallbackTolerance: 4,
  fallbackClass: "title--lifted",
  ghostClass: "title--slot",
};

export default function listItems(page, signal) {
  let holds = 0;
  /** Keeps refreshes, which would still show the old place, away until the result is called. */
  function hold() {
    page.toggleAttribute("data-hold-refresh", ++holds > 0);
    return () => page.toggleAttribute("data-hold-refresh", --holds > 0);
  }

  const send = sender(page);
  /** For a move that the page already shows. After a failure, a refresh puts it right. */
  async function save(item, values) {
    const release = hold();
    const isSaved = await send(item.dataset.moveUrl, values);
    release();
    if (!isSaved) htmx.trigger(document.body, "nexus:refresh");
  }

  enableAdding(page, send, signal);
  enableDragging(page, save, hold, signal);
  page.addEventListener("keydown", (event) => onKey(page, save, event), { signal });
  page.addEventListener("click", ({ target }) => {
    if (target.closest("[data-go-to-comments]")) page.querySelector(".list-comments").focus();
  }, { signal });
}

/** The box is free for the next title at once, and gets a refused one back. */
function enableAdding(page, send, signal) {
  // An empty list asks for a title, whose letters would otherwise be taken as shortcuts.
  const isIdle = !document.activeElement.closest("#panel, dialog, input, textarea");
  if (isIdle && page.querySelector("[data-first-title]")) page.querySelector("#add-title-text").focus();

  page.addEventListener("htmx:confirm", async (event) => {
    const form = event.target;
    if (!form.matches(".add-title")) return;
    event.preventDefault();
    const values = Object.fromEntries(new FormData(form));
    const box = form.elements.title;
    box.value = "";
    box.dispatchEvent(new Event("input", { bubbles: true }));
    if (!(await send(form.action, values))) box.value ||= values.title;
  }, { signal });
}

function enableDragging(page, save, hold, signal) {
  let sortable, release;

  // The list comes with its first title, and a filter takes its order away.
  function followList() {
    const list = page.querySelector(".titles[data-count]");
    if (sortable?.el === list) return;
    sortable?.destroy();
    sortable = list && Sortable.create(list, {
      ...OPTIONS,
      onChoose: () => (release ??= hold()),
      onUnchoose: () => setTimeout(() => (release?.(), (release = null))),
      onEnd({ item, oldIndex, newIndex }) {
        if (page.contains(item) && oldIndex !== newIndex) save(item, placeOf(item));
        // SortableJS swallows the click after a drag, which must not be the user's next.
        setTimeout(() => page.click());
      },
    });
  }

  page.addEventListener("pointerdown", followList, { capture: true, signal });
  signal.addEventListener("abort", () => sortable?.destroy());
}

function onKey(page, save, event) {
  const { target: link, key, shiftKey, altKey, ctrlKey, metaKey } = event;
  if (altKey || ctrlKey || metaKey || !link.matches(".title__name")) return;
  const item = link.closest(".title");
  const list = item.parentElement;
  const columns = getComputedStyle(list).gridTemplateColumns.split(" ").length;
  const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[key];
  const canMove = "count" in list.dataset;
  if (key === "w") item.querySelector(".title__seen").click();
  else if (key === "m" && canMove) open("dialog", item.dataset.moveUrl);
  else if (step && shiftKey && canMove) shift(page, save, item, step);
  else if (step) list.children[indexOf(item) + step]?.querySelector(".title__name").focus();
  else return;
  event.preventDefault();
  event.stopPropagation();
}

/** Past its neighbours, or over the edge of this page into the next. */
function shift(page, save, item, step) {
  const list = item.parentElement;
  const first = Number(list.dataset.first);
  const position = Math.min(Math.max(first + indexOf(item) + step, 1), Number(list.dataset.count));
  const other = list.children[position - first];
  if (other === item) return;
  other?.insertAdjacentElement(step < 0 ? "beforebegin" : "afterend", item);
  item.querySelector(".title__name").focus();
  page.querySelector("#titles-news").textContent = `Place ${position} of ${list.dataset.count}`;
  save(item, other ? placeOf(item) : { position });
}

function indexOf(item) {
  return [...item.parentElement.children].indexOf(item);
}

function placeOf(item) {
  const above = item.previousElementSibling;
  return above ? { after_id: above.id.replace("title-", "") } : { position: item.parentElement.dataset.first };
}

/** Sends writes one at a time and in order. Each tells whether it was saved. */
function sender(page) {
  let queue = Promise.resolve();
  return (url, values) => (queue = queue.then(async () => {
    const source = page.querySelector("#titles-sender");
    let isSaved = false;
    source.addEventListener("htmx:afterRequest", ({ detail }) => (isSaved = detail.successful), { once: true });
    // requests.js has told the user of any failure.
    await htmx.ajax("POST", url, { source, values, swap: "none" }).catch(() => {});
    return isSaved;
  }));
}
