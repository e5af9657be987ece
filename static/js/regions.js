// The three regions that the server fills, and the address that each one shows.
import { forgetDrafts } from "./drafts.js";
import { abandonRequestsIn } from "./requests.js";
import { toasts } from "./toasts.js";

export const main = document.getElementById("main");
export const panel = document.getElementById("panel");
export const dialog = document.getElementById("dialog");
export const modal = dialog.closest("dialog");

export const urls = { main: main.dataset.url, panel: panel.dataset.url || null };

/** What the page in the main region was drawn from. */
export const shownState = () => ["revision", "userVersion"].map((name) => main.firstElementChild.dataset[name]).join(".");

// The width of the main region from which tray.css docks the tray.
const DOCKED_FROM_PX = 956;
// Measuring just after a swap would lay the page out once too often.
let mainWidth = 0;
new ResizeObserver(([{ contentRect }]) => (mainWidth = contentRect.width)).observe(main);

/** Lets the server send the tray's contents with a page, and leave out what a step to the next week would not change. */
export function pageHeaders({ isStep = false } = {}) {
  const cards = main.querySelector("[data-cards]")?.dataset.cards ?? "0";
  return {
    ...(mainWidth >= DOCKED_FROM_PX && { "Nexus-Tray": cards }),
    ...(isStep && { "Nexus-Step-From": shownState() }),
  };
}

/** Loads a URL into a region. `inPlace` adds no history entry and leaves the other regions be. */
export function open(region, url, { inPlace = false, isStep = false } = {}) {
  const element = document.getElementById(region);
  const headers = { ...(inPlace && { "Nexus-In-Place": "true" }), ...(element === main && pageHeaders({ isStep })) };
  // requests.js has told the user of any failure.
  return htmx.ajax("GET", url, { source: element, target: element, headers }).catch(() => {});
}

export function closePanel() {
  htmx.trigger(panel, "htmx:abort");
  panel.replaceChildren();
  urls.panel = null;
}

export function showDialog() {
  if (modal.open) return;
  // Everything outside a modal dialog is inert, and toasts must stay usable.
  modal.append(toasts);
  modal.showModal();
}

export function closeDialog() {
  forgetDrafts(dialog);
  modal.close();
}

modal.addEventListener("close", () => {
  if (modal.open) return;
  abandonRequestsIn(dialog);
  dialog.replaceChildren();
  document.body.append(toasts);
});

if (dialog.firstElementChild) showDialog();
