// A double click is one action. Its first click can bring the next row's control under the pointer.
import { addsOne } from "./ticking.js";

const CONTROL = "a, button, input, label, summary";
// iOS does not count taps.
const DOUBLE_TAP_MS = 400;
const DOUBLE_TAP_PX = 16;

let isTouch;
let first;

const isSecond = ({ detail, timeStamp, x, y }) =>
  detail > 1 || (isTouch && timeStamp - first.timeStamp < DOUBLE_TAP_MS && Math.hypot(x - first.x, y - first.y) < DOUBLE_TAP_PX);

addEventListener("pointerdown", ({ pointerType }) => (isTouch = pointerType === "touch"), { capture: true });

addEventListener("click", (event) => {
  const { detail, timeStamp, x, y, target } = event;
  // Keys and scripts click with no count.
  if (!detail) return;
  const control = target.closest(CONTROL);
  const hasActed = first?.hasWritten || (first?.control?.matches("button") && control !== first.control);
  const addsAnother = addsOne(control) && control.getAttribute("hx-post") === first?.url;
  if (hasActed && isSecond(event) && !addsAnother) {
    event.preventDefault();
    event.stopImmediatePropagation();
  } else {
    first = { control, url: control?.getAttribute("hx-post"), timeStamp, x, y };
  }
}, { capture: true });

addEventListener("htmx:confirm", ({ detail }) => {
  if (first?.control && detail.verb !== "get") first.hasWritten = true;
}, { capture: true });
