// Shows what waits on the items themselves. A page from the server or the cache knows nothing of it.
import { waitingDrafts } from "../notes/draft-store.js";
import { main, panel, urls } from "../regions.js";
import { asTyped, element } from "./as-typed.js";
import { entries } from "./queue-store.js";

const WORDS = "Waiting to be sent";

export function markWaiting() {
  markTicks();
  for (const mark of document.querySelectorAll(".waiting-mark, .waiting-text")) mark.remove();
  waitingDrafts().forEach(markNote);
}

function markTicks() {
  const waiting = new Set(entries.filter(({ isTick, refusal }) => isTick && !refusal).map(({ url }) => url));
  for (const box of document.querySelectorAll('[role="checkbox"][hx-post]')) {
    const isWaiting = waiting.has(box.getAttribute("hx-post"));
    if (isWaiting === box.hasAttribute("data-waiting")) continue;
    box.toggleAttribute("data-waiting", isWaiting);
    Object.assign(box, { ariaChecked: String(isWaiting), title: isWaiting ? WORDS : "" });
  }
}

function markNote({ id, values, refusal }) {
  const badge = () => element("span", "badge waiting-mark", refusal ? "Not saved" : WORDS);
  main.querySelector(`#note-${CSS.escape(id)}`)?.append(badge());
  const shown = urls.panel === `/notes/${id}/` && panel.querySelector(".note");
  if (!shown) return;
  const typed = asTyped(values, "waiting-text");
  typed.lastChild.before(badge());
  shown.append(typed);
}
