// J, K and the arrows walk the rows. A data-row-key acts on the row that has the focus.
const ARROWS = { ArrowDown: 1, ArrowUp: -1 };

export default function rowKeys(list, signal) {
  function step(by) {
    const links = [...list.querySelectorAll(".row__title")];
    const opened = list.querySelector(".row__title[aria-current]");
    const focused = list.querySelector(".row:focus-within .row__title, .row__title:focus");
    const link = links[Math.max(0, links.indexOf(focused ?? opened) + by)];
    link?.focus();
    if (opened) link?.click();
  }

  list.addEventListener("click", ({ target }) => {
    if (target.dataset.step) step(Number(target.dataset.step));
  }, { signal });

  list.addEventListener("keydown", (event) => {
    const isModified = event.ctrlKey || event.metaKey || event.altKey;
    // In a field with suggestions, the arrows choose among those.
    if (isModified || event.target.list || document.querySelector(":popover-open")) return;
    const button = event.target.closest(".row")?.querySelector(`[data-row-key="${CSS.escape(event.key)}"]`);
    if (!button && !ARROWS[event.key]) return;
    event.preventDefault();
    if (!button) step(ARROWS[event.key]);
    else if (!event.repeat) button.click();
  }, { signal });
}
