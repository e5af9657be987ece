// Notices what asks for editing in place or for an item's menu, and only then loads their scripts.
import { toast } from "./toasts.js";

const ITEM = "[data-entry], [data-has-menu], .card, .row, tr, .reference";
const ITEM_LINK = 'a[data-open="panel"], a.stretched[data-open=""]';
// A long press lifts these.
const DRAGGED = "[data-move-url], .tray-card";
const LONG_PRESS_MS = 500;

const notLoaded = () => toast({ message: "Nexus cannot be reached. Try again.", isError: true });

document.addEventListener("click", (event) => {
  const link = event.target.closest("[data-editable]:not([data-editing])")?.querySelector("[data-edit]");
  const control = event.target.closest("a, button, input, label, summary");
  const isSelecting = !control && !getSelection().isCollapsed;
  if (!link || (control ?? link) !== link || isSelecting || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  import("./in-place.js").then(({ edit }) => edit(link), notLoaded);
});

function openMenu(event, point) {
  const item = event.target.closest("#main :not(input, textarea, form *, .menu *)") === event.target && event.target.closest(ITEM);
  const link = item && (item.matches(ITEM_LINK) ? item : item.querySelector(".stretched") ?? item.querySelector(ITEM_LINK));
  if (!link?.matches(ITEM_LINK) || event.defaultPrevented || (event.pointerType === "touch" && item.closest(DRAGGED))) return;
  event.preventDefault();
  import("./item-menu.js").then(({ showMenu }) => showMenu(item, link, point), notLoaded);
}

// With Shift, the browser's own menu comes.
document.addEventListener("contextmenu", (event) => event.shiftKey || openMenu(event, event));

document.addEventListener("keydown", (event) => {
  if (event.key === "ContextMenu" || (event.key === "F10" && event.shiftKey)) openMenu(event);
});

// Once the signal has gone, it may be too late to fetch the script.
addEventListener("touchstart", () => import("./item-menu.js").catch(() => {}), { once: true, passive: true });

// iOS has no event for a long press.
document.addEventListener("pointerdown", (down) => {
  if (down.pointerType !== "touch") return;
  const timer = setTimeout(() => openMenu(down, down), LONG_PRESS_MS);
  for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => clearTimeout(timer), { once: true });
});
