// Saves moves that the page already shows, one at a time and in order.
import { isAway } from "../retrying.js";
import { toast } from "../toasts.js";
import { insert, listFor, restore, statusOf } from "./places.js";

const unsaved = [];
let holds = 0;

/** Keeps refreshes, which would still show the old place, away until the result is called. */
export function holdRefresh(board) {
  board.toggleAttribute("data-hold-refresh", ++holds > 0);
  return () => board.toggleAttribute("data-hold-refresh", --holds > 0);
}

/** Saves the place that the card is now in. If that fails, the card returns to `origin`. */
export async function saveMove(board, card, origin) {
  const values = {
    status: statusOf(card),
    above_id: card.previousElementSibling?.dataset.task ?? "",
    below_id: card.nextElementSibling?.dataset.task ?? "",
  };
  // With the filter in the address, the answer can say that it hides the card.
  const url = card.dataset.moveUrl + board.dataset.query;
  if (unsaved.push({ card, origin, url, values }) > 1) return;

  const release = holdRefresh(board);
  const source = board.querySelector("#board-sender");
  while (unsaved.length && (await send(source, unsaved[0]))) unsaved.shift();
  // Later moves were made from the one that failed, so they go back too, newest first.
  const failed = unsaved.splice(0).reverse();
  for (const move of failed) restore(move.card, move.origin);
  release();
  if (failed.length) htmx.trigger(document.body, "nexus:refresh");
}

/** For a move that is in the offline queue. */
export function showWaiting(card, { status, below_id: belowId }) {
  insert(card, listFor(status), (other) => other.dataset.task === belowId);
  card.toggleAttribute("data-waiting", true);
}

async function send(source, { card, url, values }) {
  let outcome;
  Object.assign(source.dataset, { waitsAs: "Move", label: card.querySelector("a").textContent });
  source.addEventListener("htmx:afterRequest", ({ detail }) => (outcome = detail), { once: true });
  await htmx.ajax("POST", url, { source, values, swap: "none" }).catch(() => {});
  if (outcome && isAway(outcome.xhr.status)) return true;
  // A refusal from the server brings a message of its own.
  if (outcome && !outcome.successful && !outcome.xhr.getResponseHeader("HX-Trigger")) {
    toast({ message: "The move could not be saved, so the card is back where it was.", isError: true });
  }
  return Boolean(outcome?.successful);
}
