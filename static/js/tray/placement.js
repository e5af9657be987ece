// Gives a task a time block, whether a pointer or the keyboard steers it. It answers to the same calls as a Gesture.
import { newSender } from "../requests.js";
import { drawPending, drawSlot } from "../gestures/drawing.js";
import { isSame, written } from "../gestures/spans.js";
import { holdRefresh } from "../gestures/status.js";
import { MINUTE_MS } from "../time-axis.js";

export class Placement {
  #release = holdRefresh();
  view = document.querySelector('#main [data-behaviour="calendar-gestures"]');
  slot = [];

  constructor(tray, card) {
    Object.assign(this, { tray, card, title: card.querySelector("a").textContent });
    card.classList.add("is-lifted");
  }

  spanFrom(start) {
    return { start, end: start + this.card.dataset.minutes * MINUTE_MS, isAllDay: false };
  }

  /** With no span, there is nowhere to land. */
  show(span) {
    if (span?.isAllDay || (span && this.span && isSame(span, this.span))) return;
    this.span = span;
    for (const piece of this.slot) piece.remove();
    this.slot = span ? drawSlot(this.view, span, "") : [];
  }

  cancel() {
    this.show(null);
    this.card.classList.remove("is-lifted");
    this.#release();
  }

  async finish() {
    const { view, tray, card, span } = this;
    if (!span) return this.cancel();
    if (tray.matches(":popover-open")) tray.hidePopover();
    this.show(null);
    const pending = drawPending(view, span, this.title);
    const isSaved = await save(tray.dataset.placeUrl, { task: card.dataset.task, ...written(span) });
    if (!isSaved) for (const piece of pending) piece.remove();
    // The card is about to go, and the focus with it.
    if (isSaved && card.contains(document.activeElement)) neighbourOf(tray, card)?.querySelector("a").focus();
    this.cancel();
    htmx.trigger(document.body, "nexus:refresh");
  }
}

function neighbourOf(tray, card) {
  const cards = [...tray.querySelectorAll("[data-task]")];
  return cards[cards.indexOf(card) + 1] ?? cards[cards.indexOf(card) - 1];
}

/** requests.js tells the user of any failure. */
async function save(url, values) {
  const source = newSender();
  let isSaved = false;
  source.addEventListener("nexus:saved", () => (isSaved = true));
  await htmx.ajax("POST", url, { source, values, swap: "none" }).catch(() => {});
  source.remove();
  return isSaved;
}
