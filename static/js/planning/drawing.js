// Draws the rows of a proposal as dashed blocks, in place of the blocks that it moves or removes.
import { cascadeInto } from "../cascade.js";
import { main } from "../regions.js";
import { positionOf } from "../time-axis.js";

const MARGIN_PX = 24;

export const blockOf = (row) => main.querySelector(`.entry--proposed[data-row="${row.id}"]`);

export function eraseProposal() {
  for (const block of main.querySelectorAll(".entry--proposed")) block.remove();
  for (const block of main.querySelectorAll("[data-leaving]")) delete block.dataset.leaving;
}

export function drawProposal(form) {
  const focused = document.activeElement.closest(".entry--proposed")?.dataset.row;
  eraseProposal();
  for (const id of form.dataset.leavingIds.split(" ").filter(Boolean)) {
    for (const block of main.querySelectorAll(`[id^="entry-${CSS.escape(id)}-"]`)) block.dataset.leaving = "";
  }
  for (const row of form.querySelectorAll("[data-proposed]")) drawRow(row, form.querySelector("template"));
  if (focused) blockOf({ id: focused })?.focus({ preventScroll: true });
}

export function revealProposal() {
  const blocks = [...main.querySelectorAll(".entry--proposed")];
  if (!blocks.length) return;
  const grid = blocks[0].closest(".time-grid");
  blocks[0].scrollIntoView({ block: "nearest", inline: "nearest" });
  const highest = Math.min(...blocks.map((block) => block.offsetTop));
  const morning = grid.querySelector(".time-grid__morning").offsetTop;
  const isDayInSight = highest > morning && highest - morning < grid.clientHeight / 3;
  grid.scrollTop = isDayInSight ? morning : highest - MARGIN_PX;
}

/** A block that runs past midnight has a part in each of its days. */
function drawRow(row, template) {
  for (const day of main.querySelectorAll(".time-grid__day")) {
    const start = Math.max(Date.parse(row.dataset.start), Date.parse(day.dataset.start));
    const end = Math.min(Date.parse(row.dataset.end), Date.parse(day.dataset.end));
    if (start >= end) continue;
    const block = template.content.firstElementChild.cloneNode(true);
    const [title, times] = [".plan__title", "time"].map((part) => row.querySelector(part).textContent.trim());
    block.dataset.row = row.id;
    block.toggleAttribute("data-pinned", "pin" in row.dataset);
    block.title = block.querySelector(".entry__title").textContent = title;
    // A narrow block leaves out the end, as a stored one does.
    const [from, until] = times.split(/(?=–)/);
    const time = block.querySelector(".entry__when").appendChild(document.createElement("time"));
    time.append(from, Object.assign(document.createElement("span"), { textContent: until }));
    block.ariaLabel = `Proposed: ${title}, ${times}. Space picks it up.`;
    cascadeInto(day, block, positionOf(day, start), positionOf(day, end - 1) + 1);
  }
}
