// The focus page: its clock, and the queue, in which a task moves by a drag or by Shift and an arrow.
import { enableReordering } from "../reordering.js";

const NEIGHBOURS = { ArrowUp: "previousElementSibling", ArrowDown: "nextElementSibling" };
const TICK_MS = 250;
// The reasons and the next meeting change with the time, which no poll reports.
const REFRESH_MS = 60_000;

export default function focusQueue(element, signal) {
  runClock(element, signal);
  enableReordering(element, signal, { name: "focus-queue" });
  element.addEventListener("keydown", onKey, { signal });
}

/** It counts on from the server's figure, so a device whose clock is wrong shows the same time. */
function runClock(element, signal) {
  let drawn;
  let drawnAt;
  let refreshedAt = Date.now();

  function tick() {
    if (!document.hidden && Date.now() - refreshedAt > REFRESH_MS) {
      refreshedAt = Date.now();
      htmx.trigger(document.body, "nexus:refresh", { skipsPoll: true });
    }
    const clock = element.querySelector("#focus-clock");
    if (!clock) return;
    const { seconds, runsFor = 0 } = clock.dataset;
    if (drawn !== `${seconds} ${runsFor}`) [drawn, drawnAt] = [`${seconds} ${runsFor}`, Date.now()];
    const shown = Number(seconds) + Math.min(runsFor, Math.floor((Date.now() - drawnAt) / 1000));
    if (clock.textContent === inDigits(shown)) return;
    clock.textContent = inDigits(shown);
    element.querySelector("#focus-progress")?.setAttribute("value", shown);
  }

  const timer = setInterval(tick, TICK_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
}

function inDigits(seconds) {
  const two = (number) => String(Math.floor(number) % 60).padStart(2, "0");
  return `${seconds >= 3600 ? `${Math.floor(seconds / 3600)}:` : ""}${two(seconds / 60)}:${two(seconds)}`;
}

function onKey(event) {
  const { target, key, altKey, ctrlKey, metaKey } = event;
  const item = target.closest("#focus-queue > li");
  if (!NEIGHBOURS[key] || !item || altKey || ctrlKey || metaKey) return;
  event.preventDefault();
  item[NEIGHBOURS[key]]?.querySelector("button").focus();
}
