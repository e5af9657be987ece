// A box shows its tick at once. Saving and the refresh after it, which clears the mark, take two round trips.
import { newSender } from "./requests.js";

const SAVED = 204;

export const addsOne = (control) => control?.matches('[hx-post$="?adds_one=1"]');

document.addEventListener("htmx:beforeSend", ({ target: box, detail: { xhr } }) => {
  if (!box.matches("button.checkbox")) return;
  box.dataset.turning = box.ariaChecked === "true" ? "off" : "on";
  xhr.addEventListener("loadend", () => xhr.status === SAVED || delete box.dataset.turning);
});

// Every click on a button that adds one counts, where on any other a quick second one is a slip.
document.addEventListener("htmx:confirm", (event) => {
  const { target: button, detail: { path } } = event;
  if (!addsOne(button)) return;
  event.preventDefault();
  event.stopPropagation();
  const source = newSender();
  source.dataset.title = button.dataset.title ?? button.ariaLabel.replace(/^(Complete|Done:) /, "");
  htmx.ajax("POST", path, { source, swap: "none" }).catch(() => {}).then(() => source.remove());
}, { capture: true });
