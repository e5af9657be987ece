// Habits move up and down their grid. A day's box is for tapping, so it starts no drag.
import { enableReordering } from "../reordering.js";

export default function habitOrder(element, signal) {
  enableReordering(element, signal, { name: "habit-row", filter: ".habit-day" });
}
