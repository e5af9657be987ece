import { DateBox, TimeBox } from "../dates/date-box.js";

export default function dateInput(input, signal) {
  new (input.dataset.part === "time" ? TimeBox : DateBox)(input, signal);
}
