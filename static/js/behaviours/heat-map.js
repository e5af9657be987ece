// A click on a day opens it. So does Enter, on the day that the arrows have reached.
import { open } from "../regions.js";

const STEPS = { ArrowUp: -1, ArrowDown: 1, ArrowLeft: -7, ArrowRight: 7 };

export default function heatMap(map, signal) {
  const show = (cell) => cell && open("dialog", `${map.dataset.url}${cell.dataset.day}/`);
  let chosenDay = null;

  map.addEventListener("click", ({ target }) => show(target.closest("[data-day]")), { signal });

  map.addEventListener("keydown", (event) => {
    if (!(event.key in STEPS || event.key === "Enter") || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    const cells = [...map.querySelectorAll("[data-day]")];
    const before = cells.find(({ dataset }) => dataset.day === chosenDay) ?? cells.at(-1);
    const cell = cells[cells.indexOf(before) + (STEPS[event.key] ?? 0)] ?? before;
    before.classList.remove("chosen");
    cell.classList.add("chosen");
    cell.scrollIntoView({ block: "nearest", inline: "nearest" });
    chosenDay = cell.dataset.day;
    map.querySelector("[aria-live]").textContent = cell.textContent;
    if (event.key === "Enter") show(cell);
  }, { signal });
}
