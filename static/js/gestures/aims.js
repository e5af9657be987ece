// Each aim takes the place where a drag began, and gives the span that it means at any later point.
import { instantAt, positionOf } from "../time-axis.js";
import { clamp, columnsIn, dayCellsIn, dayOfCell, isColumn, minutesIn, placeAt, snappedInstant } from "./cells.js";
import { STEP_MINUTES, STEP_MS, shifted, startingAt, wholeDays, withEdge, withEdgeShifted } from "./spans.js";

const cellsLike = (view, { cell }) => (isColumn(cell) ? columnsIn(view) : dayCellsIn(view));
const shiftBetween = (from, to) => dayOfCell(to.cell) - dayOfCell(from.cell);

export const stepAt = ({ cell, position }) => snappedInstant(cell, Math.min(position, minutesIn(cell) - 1), Math.floor);

export const creating = (view, from) => (point) => {
  const ends = [from, placeAt(view, point, cellsLike(view, from))];
  if (!isColumn(from.cell)) {
    const days = ends.map(({ cell }) => dayOfCell(cell));
    return wholeDays(Math.min(...days), Math.max(...days));
  }
  const steps = ends.map(stepAt);
  return { start: Math.min(...steps), end: Math.max(...steps) + STEP_MS, isAllDay: false };
};

export function moving(view, from, span) {
  // The block stays under the hand at the point where it was taken.
  const heldAt = isColumn(from.cell) ? from.position - positionOf(from.cell, span.start) : 0;
  return (point) => {
    const to = placeAt(view, point);
    if (!isColumn(to.cell)) {
      return isColumn(from.cell) ? wholeDays(dayOfCell(to.cell)) : shifted(span, shiftBetween(from, to));
    }
    const beganTheDayBefore = isColumn(from.cell) && span.start < Date.parse(from.cell.dataset.start);
    const top = clamp(to.position - heldAt, beganTheDayBefore ? -Infinity : 0, minutesIn(to.cell) - STEP_MINUTES);
    // A flight at 06:40 that is only taken to another day must not be rounded to 06:45.
    const isLevel = isColumn(from.cell) && Math.abs(to.position - from.position) < STEP_MINUTES / 2;
    if (isLevel && !beganTheDayBefore) {
      return startingAt(span, instantAt(to.cell, positionOf(from.cell, span.start)).getTime());
    }
    return startingAt(span, snappedInstant(to.cell, top));
  };
}

export function resizing(view, from, span, edge) {
  const heldAt = isColumn(from.cell) && from.position - positionOf(from.cell, span[edge]);
  return (point) => {
    const to = placeAt(view, point, cellsLike(view, from));
    if (!isColumn(from.cell)) return withEdgeShifted(span, edge, shiftBetween(from, to));
    // An edge that was taken a little to one side does not jump to the pointer.
    const position = to.position - clamp(heldAt, -STEP_MINUTES, STEP_MINUTES);
    return withEdge(span, edge, snappedInstant(to.cell, clamp(position, 0, minutesIn(to.cell))));
  };
}
