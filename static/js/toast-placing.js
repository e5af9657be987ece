// Lifts the toasts off the buttons that the user is about to press, wherever a page has put those.
const MAIN = ".button--primary, .form__actions .button, .selection-bar, [data-clear-of-toasts]";
const ANY = `${MAIN}, .row .button, :is(#panel, dialog) :is(.button, [data-close])`;
const GAP_PX = 8;

export function keepClear(toasts) {
  let frame;
  function placeSoon() {
    if (!toasts.firstElementChild) return;
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(() => place(toasts));
  }
  new MutationObserver(placeSoon).observe(document.body, { subtree: true, childList: true, attributeFilter: ["open", "hidden"] });
  for (const type of ["resize", "scroll", "toggle", "click", "animationend"]) addEventListener(type, placeSoon, true);
  placeSoon();
}

function place(toasts) {
  const { left, right, bottom, height } = toasts.getBoundingClientRect();
  const resting = bottom + Number(toasts.style.getPropertyValue("--lift"));
  const scope = document.querySelector("dialog[open]") ?? document;

  /** The lowest bottom edge at which none of these is covered, if the window has room for it. */
  function clearOf(selector) {
    const boxes = [...scope.querySelectorAll(selector)]
      .filter((button) => !toasts.contains(button) && button.checkVisibility({ visibilityProperty: true }))
      .map((button) => button.getBoundingClientRect())
      .filter((box) => box.left < right && box.right > left)
      .sort((a, b) => b.bottom - a.bottom);
    let edge = resting;
    for (const box of boxes) {
      if (box.top < edge && box.bottom > edge - height) edge = box.top - GAP_PX;
    }
    return edge >= height ? edge : null;
  }

  toasts.dataset.vars = `--lift:${resting - (clearOf(ANY) ?? clearOf(MAIN) ?? resting)}`;
}
