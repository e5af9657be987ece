// Saves moves that the page already shows, one at a time and in order.
// The answer to a POST is "nexus:moved" with the new version, a refusal, or a question in the dialog.
import { newSender } from "../requests.js";
import { closeDialog, dialog, modal } from "../regions.js";
import { isAway } from "../retrying.js";
import { toast } from "../toasts.js";
import { drawStandIn, piecesOf, titleOf } from "./drawing.js";
import { keepFocusOn } from "./focus.js";
import { isSame, spanOf, written } from "./spans.js";
import { holdRefresh } from "./status.js";

let unsaved = [];
// What each version became by a move made here, so that a second move is not refused as stale.
const nextVersions = new Map();

export async function saveMove(view, entry, span) {
  if (unsaved.push(showMove(view, entry, span)) > 1) return;
  const release = holdRefresh();
  while (unsaved.length) {
    const [move] = unsaved;
    if (await send(move)) {
      unsaved.shift();
    } else {
      // Its later moves were made from the one that failed, so they go back too, newest first.
      for (const failed of unsaved.filter(({ url }) => url === move.url).reverse()) failed.takeBack();
      unsaved = unsaved.filter(({ url }) => url !== move.url);
    }
  }
  release();
  htmx.trigger(document.body, "nexus:refresh");
}

/** For a move that is in the offline queue. */
export function showWaiting(entry, { start, end }, view) {
  const shown = piecesOf(view, entry).filter((piece) => !piece.classList.contains("is-moved"));
  const span = spanOf({ dataset: { start, end } });
  const pieces = !shown.length || isSame(span, spanOf(shown[0])) ? shown : showMove(view, shown[0], span).standIn;
  for (const piece of pieces) piece.toggleAttribute("data-waiting", true);
}

function showMove(view, entry, span) {
  const left = piecesOf(view, entry).filter((piece) => !piece.classList.contains("is-moved"));
  const focused = entry.contains(document.activeElement) ? document.activeElement : null;
  const standIn = drawStandIn(view, span, entry);
  if (focused && standIn.length) keepFocusOn(view, standIn[0]);
  for (const piece of left) piece.classList.add("is-moved");

  function takeBack() {
    const hasFocus = standIn.includes(document.activeElement);
    for (const piece of left) piece.classList.remove("is-moved");
    if (hasFocus) focused?.focus();
    for (const piece of standIn) piece.remove();
  }
  const { moveUrl: url, version, repeating } = entry.dataset;
  // The server asks which occurrences of a series are meant, so that move cannot wait offline.
  return { mayWait: !repeating || entry.matches(".entry--task"), url, version: Number(version), span, title: titleOf(entry), standIn, takeBack };
}

async function send({ mayWait, url, version, span, title, standIn }) {
  while (nextVersions.has(`${url} ${version}`)) version = nextVersions.get(`${url} ${version}`);
  const source = newSender();
  if (mayWait) Object.assign(source.dataset, { waitsAs: "Move", label: title });
  const listening = new AbortController();
  const outcome = outcomeFrom([source, dialog], listening.signal);
  await htmx.ajax("POST", url, { source, values: { ...written(span), version }, swap: "none" }).catch(() => {});
  if (!outcome.isSaved && !outcome.failure && modal.open) {
    await new Promise((resolve) => modal.addEventListener("close", resolve, { once: true }));
    // The answer may have given the entry another address, which only the refresh can tell.
    for (const piece of standIn) delete piece.dataset.moveUrl;
  }
  listening.abort();
  source.remove();

  if (outcome.version > version) nextVersions.set(`${url} ${version}`, outcome.version);
  if (outcome.failure) {
    const { message, link } = outcome.failure;
    toast({ message: `${message} “${title}” was not moved.`, isError: true, link });
  }
  return outcome.isSaved;
}

function outcomeFrom(senders, signal) {
  const outcome = { isSaved: false };
  const listeners = {
    "nexus:saved": () => (outcome.isSaved = true),
    "nexus:moved": ({ detail }) => (outcome.version = detail.version),
    "nexus:toast": ({ detail }) => detail.isError && (outcome.failure = detail),
    "htmx:afterRequest": ({ currentTarget, detail }) => {
      // With 428 the user has cancelled, on being asked about mail.
      if (detail.successful || detail.xhr.status === 428) return;
      if (currentTarget.dataset.waitsAs && isAway(detail.xhr.status)) return void (outcome.isSaved = true);
      outcome.failure ??= { message: detail.xhr.status ? "The server could not save that." : "Nexus cannot be reached." };
      if (currentTarget === dialog) closeDialog();
    },
  };
  for (const sender of senders) {
    for (const [name, listener] of Object.entries(listeners)) sender.addEventListener(name, listener, { signal });
  }
  return outcome;
}
