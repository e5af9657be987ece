// The switch for offline copies. The choice is this browser's own, and the server never hears of it.
import { choose, keepsCopies } from "../offline/choice.js";

export default function keepCopies(element, signal) {
  const toggle = element.querySelector("input");
  const show = () => (toggle.checked = keepsCopies());
  toggle.disabled = !navigator.serviceWorker;
  element.querySelector("[data-if-unable]").hidden = !toggle.disabled;
  toggle.addEventListener("change", () => choose(toggle.checked), { signal });
  addEventListener("storage", show, { signal });
  show();
}
