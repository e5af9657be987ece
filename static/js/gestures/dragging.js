// Creating, moving and resizing with a mouse, a pen or a finger.
import { creating, moving, resizing } from "./aims.js";
import { autoScroll } from "./auto-scroll.js";
import { dayOfCell, isColumn, placeAt } from "./cells.js";
import { Gesture } from "./gesture.js";
import { pointOf, watchDrags } from "./press.js";
import { usualSpanFrom, fillsADay, firstDay, lastDay, spanOf } from "./spans.js";

const GRIP_PX = { mouse: 7, pen: 10, touch: 16 };

export function enableDragging(view, signal) {
  watchDrags(view, signal, (down) => {
    const entry = down.target.closest("[data-move-url]");
    const isEmpty = down.target.closest("[data-date]") && !down.target.closest("[data-entry], button");
    if (entry ? down.target.closest("button, [popover]") : !isEmpty) return null;
    const from = placeAt(view, pointOf(down));
    const edge = entry && edgeUnder(down, entry, from);
    // A refresh may have taken the entry away between the press and the drag.
    return () => (entry?.isConnected === false ? null : begin(view, entry, from, edge, down));
  });

  view.addEventListener("pointermove", (event) => {
    const entry = event.target.closest("[data-move-url]");
    if (!entry || event.buttons) return;
    const from = placeAt(view, pointOf(event));
    entry.dataset.grip = edgeUnder(event, entry, from) ? (isColumn(from.cell) ? "row" : "column") : "";
  }, { signal });
}

function begin(view, entry, from, edge, down) {
  // A focused entry is raised, and would hide whatever it is dropped on.
  if (entry?.contains(document.activeElement)) document.activeElement.blur();
  const gesture = new Gesture(view, entry);
  const aim = entry ? (edge ? resizing : moving)(view, from, spanOf(entry), edge) : creating(view, from);
  const show = (point) => gesture.show(aim(point));
  const scrolling = autoScroll(view, show);
  const first = entry ? spanOf(entry) : aim(pointOf(down));
  // A long press with no drag makes an event of an ordinary length.
  gesture.show(entry || first.isAllDay ? first : usualSpanFrom(first.start));
  return {
    move(point) {
      scrolling.follow(point);
      show(point);
    },
    drop() {
      scrolling.stop();
      gesture.finish();
    },
    cancel() {
      scrolling.stop();
      gesture.cancel();
    },
  };
}

/** "start" or "end". Where an entry is only cut off, by midnight or the end of a row, it has no edge. */
function edgeUnder({ clientX, clientY, pointerType }, entry, { cell }) {
  const span = spanOf(entry);
  if (!isColumn(cell) && !fillsADay(span)) return null;
  const box = entry.getBoundingClientRect();
  const [along, size] = isColumn(cell) ? [clientY - box.top, box.height] : [clientX - box.left, box.width];
  const grip = Math.min(GRIP_PX[pointerType] ?? GRIP_PX.mouse, size / 4);
  // In a cascade, an edge that was moved to make room for a title is not the entry's own.
  if (entry.style.getPropertyValue(along <= grip ? "--delay" : "--overrun")) return null;
  if (along <= grip && dayOfCell(cell) === firstDay(span)) return "start";
  return along >= size - grip && dayOfCell(cell) === lastDay(span) ? "end" : null;
}
