// The arrows walk the grid of days. X checks in the day that has the focus, or else the row's last, and S skips it.
import rowKeys from "./row-keys.js";

const ACROSS = { ArrowLeft: -1, ArrowRight: 1 };
const DOWN = { ArrowUp: "previousElementSibling", ArrowDown: "nextElementSibling" };

const daysIn = (row) => [...(row?.querySelectorAll(".habit-day") ?? [])];

export default function habitGrid(grid, signal) {
  grid.addEventListener("keydown", (event) => {
    const { key, target } = event;
    const row = target.closest(".habit-row");
    if (!row || event.ctrlKey || event.metaKey || event.altKey || document.querySelector(":popover-open")) return;
    const days = daysIn(row);
    const place = days.indexOf(target);
    const day = days.at(place);
    if (key in ACROSS) (place < 0 ? day : days[place + ACROSS[key]])?.focus();
    else if (key in DOWN && place >= 0) daysIn(row[DOWN[key]])[place]?.focus();
    else if (key === "x") event.repeat || day.click();
    else if (key === "s") event.repeat || skip(day);
    else return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }, { signal });
  rowKeys(grid, signal);
}

function skip(day) {
  const url = (day.getAttribute("hx-post") ?? day.getAttribute("href")).replace(/(un)?tick\/(\?.*)?$/, "");
  htmx.ajax("POST", `${url}tick/`, { source: day.parentElement, values: { is_skipped: 1 }, swap: "none" });
}
