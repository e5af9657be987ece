// Popover menus: placed by their button, walked with the arrow keys, closed by a choice.
const MARGIN = 8;

function place(menu) {
  const button = document.querySelector(`[popovertarget="${CSS.escape(menu.id)}"]`);
  const anchor = button.getBoundingClientRect();
  const fitsBelow = anchor.bottom + menu.offsetHeight + MARGIN < innerHeight;
  const top = fitsBelow ? anchor.bottom + 4 : anchor.top - menu.offsetHeight - 4;
  menu.style.top = `max(${MARGIN}px + var(--safe-top), ${top}px)`;
  menu.style.left = `${Math.max(MARGIN, anchor.right - menu.offsetWidth)}px`;
}

document.addEventListener("beforetoggle", ({ target, newState }) => {
  if (newState === "open" && target.matches('.menu:not([role="listbox"], .item-menu)')) requestAnimationFrame(() => place(target));
}, { capture: true });

document.addEventListener("click", ({ target }) => {
  if (target.closest("a, .menu button:not([popovertarget])")) {
    target.closest(":popover-open")?.hidePopover();
  }
});

document.addEventListener("keydown", (event) => {
  const menu = document.querySelector(".menu:popover-open");
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!menu || !step || event.target.matches("input, select, textarea")) return;
  event.preventDefault();
  const items = [...menu.querySelectorAll("a, button")];
  const index = items.indexOf(document.activeElement);
  items.at(index < 0 ? Math.min(step, 0) : (index + step) % items.length)?.focus();
});
