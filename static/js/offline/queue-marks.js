// Shows what waits on the items themselves. A page from the server or the cache knows nothing of it.
import { entries, outboxViews, waitingTickOf } from "./queue-store.js";

const WORDS = "Waiting to be sent";

export function markWaiting() {
  markTicks();
  markMoves();
  for (const mark of document.querySelectorAll(".waiting-mark, .waiting-text")) mark.remove();
  for (const each of outboxViews) each.mark(WORDS);
}

function markTicks() {
  for (const box of document.querySelectorAll(':is([role="checkbox"], [data-row-key])[hx-post]')) {
    const isWaiting = Boolean(waitingTickOf(box));
    if (isWaiting === box.hasAttribute("data-waiting")) continue;
    box.toggleAttribute("data-waiting", isWaiting);
    box.title = isWaiting ? WORDS : "";
    // A reminder is finished with a plain button.
    if (box.ariaChecked) box.ariaChecked = String(box.ariaChecked !== "true");
  }
}

/** A kept copy of the page has them where they were, so they are moved again. */
async function markMoves() {
  const moves = entries.filter(({ verb, refusal }) => verb === "Move" && !refusal);
  if (!moves.length) return;
  const view = document.querySelector('[data-behaviour="calendar-gestures"]');
  const saving = view ? await import("../gestures/saving.js") : document.getElementById("board") && (await import("../board/saving.js"));
  for (const { url, body } of new Map(moves.map((move) => [move.url, move])).values()) {
    const item = document.querySelector(`[data-move-url="${CSS.escape(url.split("?")[0])}"], [data-move-url="${CSS.escape(url)}"]`);
    if (item) saving?.showWaiting(item, Object.fromEntries(new URLSearchParams(body)), view);
  }
}
