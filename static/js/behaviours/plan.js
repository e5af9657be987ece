// The proposal in the panel: draws it on the week beside it, and lets the user change it.
import { drawProposal, eraseProposal, revealProposal } from "../planning/drawing.js";
import { main, open, urls } from "../regions.js";
import { holds } from "../time-axis.js";

const columnOf = (row) => [...main.querySelectorAll(".time-grid__day")].find((day) => holds(day, Date.parse(row.dataset.start)));

export default async function plan(form, signal) {
  // A refresh morphs the blocks away, and may bring another proposal.
  document.addEventListener("htmx:afterSwap", () => drawProposal(form), { signal });
  signal.addEventListener("abort", eraseProposal);
  import("../planning/editing.js").then(({ enableEditing }) => signal.aborted || enableEditing(form, signal));

  // The tray, where it is a sheet, would cover the proposal.
  main.querySelector(":popover-open")?.hidePopover();
  const { weekUrl } = form.dataset;
  const needsMoreHours = weekUrl.includes("?") && urls.main !== weekUrl;
  const isInSight = main.querySelector(".time-grid__day") && [...form.querySelectorAll("[data-proposed]")].every(columnOf);
  if (needsMoreHours || !isInSight) await open("main", weekUrl, { inPlace: true });
  if (signal.aborted) return;
  drawProposal(form);
  // The blocks get their positions only once vars.js has seen them.
  requestAnimationFrame(revealProposal);
}
