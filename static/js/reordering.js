// A list whose rows move by a drag, or by Shift and an arrow.
// The list has data-move-url with "ID" in it, and each row has data-id. `within` holds
// a [data-move-news] status for screen readers and a [data-move-sender].
import { holdRefresh } from "./board/saving.js";

const LIST = "[data-move-url]";
const STEPS = { ArrowUp: -1, ArrowDown: 1 };

/** `name` begins the classes name__grip, name__lifted and name__slot. `filter` matches what starts no drag. */
export function enableReordering(within, signal, { name, filter }) {
  const save = saver(within);
  enableDragging(within, save, signal, name, filter);
  within.addEventListener("keydown", (event) => onKey(within, save, event), { capture: true, signal });
}

async function enableDragging(within, save, signal, name, filter) {
  await import("../vendor/sortablejs-1.15.7/Sortable.min.js");
  let sortable;
  let release;

  // The list goes when it empties, and another comes with the next row.
  function followList() {
    const list = within.querySelector(LIST);
    if (!list || sortable?.el === list) return;
    sortable?.destroy();
    sortable = Sortable.create(list, {
      // A finger scrolls, except on the grip.
      handle: matchMedia("(pointer: coarse)").matches ? `.${name}__grip` : "li",
      filter,
      preventOnFilter: false,
      forceFallback: true,
      fallbackOnBody: true,
      fallbackTolerance: 4,
      fallbackClass: `${name}__lifted`,
      ghostClass: `${name}__slot`,
      onStart: () => (release = holdRefresh(within)),
      onEnd({ item, oldIndex, newIndex }) {
        if (within.contains(item) && oldIndex !== newIndex) save(item);
        release?.();
        release = null;
        // SortableJS swallows the click after a drag, which must not be the user's next.
        setTimeout(() => within.click());
      },
    });
  }

  within.addEventListener("pointerdown", followList, { capture: true, signal });
  signal.addEventListener("abort", () => {
    sortable?.destroy();
    release?.();
  });
}

function onKey(within, save, event) {
  const { target, key, shiftKey, altKey, ctrlKey, metaKey } = event;
  const item = target.closest(`${LIST} > li`);
  if (!STEPS[key] || !item || !shiftKey || altKey || ctrlKey || metaKey) return;
  event.preventDefault();
  event.stopPropagation();
  const isUp = STEPS[key] < 0;
  const neighbour = isUp ? item.previousElementSibling : item.nextElementSibling;
  if (!neighbour) return;
  // The neighbour moves, since an element that is moved loses the focus.
  item.insertAdjacentElement(isUp ? "afterend" : "beforebegin", neighbour);
  item.scrollIntoView({ block: "nearest" });
  const items = [...item.parentElement.children];
  within.querySelector("[data-move-news]").textContent = `Place ${items.indexOf(item) + 1} of ${items.length}`;
  save(item);
}

/** Saves moves that the page already shows, in order. After a failure, a refresh puts it right. */
function saver(within) {
  let queue = Promise.resolve();
  return (item) => {
    const release = holdRefresh(within);
    const url = item.parentElement.dataset.moveUrl.replace("ID", item.dataset.id);
    const values = { above_id: item.previousElementSibling?.dataset.id ?? "" };
    const source = within.querySelector("[data-move-sender]");
    queue = queue.then(async () => {
      let isSaved = false;
      source.addEventListener("htmx:afterRequest", ({ detail }) => (isSaved = detail.successful), { once: true });
      // requests.js has told the user of any failure.
      await htmx.ajax("POST", url, { source, values, swap: "none" }).catch(() => {});
      release();
      if (!isSaved) htmx.trigger(document.body, "nexus:refresh");
    });
  };
}
