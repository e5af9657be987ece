// Ticks and drags change the proposal's address, and the server plans the rest around them.
import { moving } from "../gestures/aims.js";
import { autoScroll } from "../gestures/auto-scroll.js";
import { placeAt } from "../gestures/cells.js";
import { drawSlot } from "../gestures/drawing.js";
import { steer } from "../gestures/keys.js";
import { pointOf, watchDrags } from "../gestures/press.js";
import { fillsADay, isSame, spanOf } from "../gestures/spans.js";
import { holdRefresh } from "../gestures/status.js";
import { syncAddress } from "../navigation.js";
import { main, panel, urls } from "../regions.js";
import { MINUTE_MS } from "../time-axis.js";
import { toast } from "../toasts.js";
import { blockOf } from "./drawing.js";

const rowAt = (target) => document.getElementById(target.closest(".entry--proposed")?.dataset.row);

export function enableEditing(form, signal) {
  form.addEventListener("click", ({ target }) => {
    const toggler = target.closest("[data-toggles]");
    const row = target.closest("[data-pick-up]")?.closest("[data-proposed]");
    if (toggler) toggle(form, toggler);
    else if (row && blockOf(row)) pickUp(form, row, signal);
  }, { signal });

  main.addEventListener("keydown", (event) => {
    const row = rowAt(event.target);
    if (!row || event.defaultPrevented || event.repeat || ![" ", "Enter"].includes(event.key)) return;
    event.preventDefault();
    pickUp(form, row, signal);
  }, { signal });

  watchDrags(main, signal, (down) => {
    const row = rowAt(down.target);
    return row && (() => (blockOf(row) ? drag(new Move(form, row), pointOf(down)) : null));
  });
}

function toggle(form, toggler) {
  const { toggles: name, value } = toggler.dataset;
  if (toggler.matches(".checkbox")) toggler.dataset.turning = toggler.ariaChecked === "true" ? "off" : "on";
  change(form, (query) => (query.has(name, value) ? query.delete(name, value) : query.append(name, value)));
}

function pickUp(form, row, signal) {
  const move = new Move(form, row);
  steer(move, spanOf(row), move.title, signal);
}

function drag(move, origin) {
  const aim = moving(move.view, placeAt(move.view, origin), spanOf(move.row));
  const show = (point) => move.show(aim(point));
  const scrolling = autoScroll(move.view, show);
  const end = (how) => () => {
    scrolling.stop();
    move[how]();
  };
  return {
    move(point) {
      scrolling.follow(point);
      show(point);
    },
    drop: end("finish"),
    cancel: end("cancel"),
  };
}

/** Answers to the same calls as a Gesture, whether a pointer or the keyboard steers it. */
class Move {
  #release = holdRefresh();
  view = main.querySelector('[data-behaviour="calendar-gestures"]');
  slot = [];

  constructor(form, row) {
    Object.assign(this, { form, row, title: blockOf(row).title });
  }

  show(span) {
    if (span?.isAllDay || (span && fillsADay(span))) return;
    this.span = span;
    for (const piece of this.slot) piece.remove();
    this.slot = span ? drawSlot(this.view, span, this.title) : [];
  }

  cancel() {
    this.show(null);
    this.#release();
  }

  async finish() {
    const { form, row, span } = this;
    if (!span || isSame(span, spanOf(row))) return this.cancel();
    if (span.end <= Date.parse(form.dataset.from)) {
      toast({ message: "That time is before this plan begins.", isError: true });
      return this.cancel();
    }
    // As tasks_app/planning/forms.py reads it.
    const pin = [row.dataset.task, span.start / MINUTE_MS, (span.end - span.start) / MINUTE_MS].join(".");
    const hadFocus = document.activeElement.closest(".entry--proposed, [data-proposed]");
    await change(form, (query) => {
      if (row.dataset.pin) query.delete("pin", row.dataset.pin);
      query.append("pin", pin);
    });
    this.cancel();
    const moved = form.querySelector(`[data-pin="${CSS.escape(pin)}"]`);
    if (hadFocus && moved) blockOf(moved)?.focus({ preventScroll: true });
  }
}

let changes = Promise.resolve();

/** One at a time, each from the proposal that the last one brought. */
function change(form, edit) {
  const release = holdRefresh();
  // Until the answer is here, Accept would store the proposal without this change.
  const waitForAnswer = (isWaiting) => form.querySelector("[data-accept]")?.toggleAttribute("disabled", isWaiting);
  waitForAnswer(true);
  changes = changes.then(async () => {
    waitForAnswer(true);
    const shown = form.dataset.url;
    const url = new URL(shown, location);
    edit(url.searchParams);
    const request = { source: form.querySelector("[data-background]"), target: panel, swap: "innerHTML" };
    if (form.isConnected) await htmx.ajax("GET", url.pathname + url.search, request).catch(() => {});
    release();
    if (!form.isConnected) return;
    waitForAnswer(false);
    for (const box of form.querySelectorAll("[data-turning]")) delete box.dataset.turning;
    if (form.dataset.url === shown) toast({ message: "The proposal could not be changed.", isError: true });
    urls.panel = form.dataset.url;
    syncAddress();
  });
  return changes;
}
