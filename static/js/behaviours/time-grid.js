// Opens the grid at the morning, keeps its now-line moving, and starts an event on an empty slot.
import { mayDiscard } from "../drafts.js";
import { open, panel } from "../regions.js";
import { MINUTE_MS, holds, instantAt, positionOf } from "../time-axis.js";

const SLOT_MINUTES = 30;
const TICK_MS = MINUTE_MS / 6;

export default function timeGrid(grid, signal) {
  grid.scrollTop = grid.querySelector(".time-grid__morning").offsetTop;

  grid.addEventListener("click", (event) => {
    const start = slotUnder(event, grid);
    if (start && mayDiscard(panel)) open("panel", `${grid.dataset.newUrl}?start=${start}`);
  }, { signal });

  let before = Date.now();
  const timer = setInterval(() => {
    if (document.hidden) return;
    const now = Date.now();
    showNow(grid, before, now);
    before = now;
  }, TICK_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
}

function slotUnder({ target, clientY }, grid) {
  if (!target.matches(".time-grid__day")) return target.dataset.allDay;
  const { top, height } = target.getBoundingClientRect();
  const position = ((clientY - top) / height) * grid.style.getPropertyValue("--minutes");
  return instantAt(target, position - (position % SLOT_MINUTES)).toISOString();
}

function showNow(grid, before, now) {
  const days = [...grid.querySelectorAll(".time-grid__day")];
  const today = days.find((day) => holds(day, now));
  const hasJustEnded = ({ dataset }) => before < Date.parse(dataset.end) && Date.parse(dataset.end) <= now;
  // The server decides what is today, past or overdue, so it is asked when any of that changes.
  if (today !== days.find((day) => holds(day, before)) || [...grid.querySelectorAll(".entry[data-end$=Z]")].some(hasJustEnded)) {
    htmx.trigger(document.body, "nexus:refresh", { skipsPoll: true });
  }
  const label = grid.querySelector(".time-grid__now");
  if (!today || !label) return;
  today.parentElement.dataset.vars = `--now:${positionOf(today, now)}`;
  const { zone: timeZone, hourCycle } = grid.dataset;
  const hour = hourCycle === "h23" ? "2-digit" : "numeric";
  label.textContent = new Date(now).toLocaleTimeString("en-GB", { timeZone, hourCycle, hour, minute: "2-digit" });
}
