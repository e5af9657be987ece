// Shows what waits on the items themselves. A page from the server or the cache knows nothing of it.
import { entries, outboxViews } from "./queue-store.js";

const WORDS = "Waiting to be sent";

export function markWaiting() {
  markTicks();
  for (const mark of document.querySelectorAll(".waiting-mark, .waiting-text")) mark.remove();
  for (const each of outboxViews) each.mark(WORDS);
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
