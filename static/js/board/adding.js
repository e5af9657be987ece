// The form at the foot of a column. It stays open, so that several tasks can be typed in a row.
export function enableAdding(board, signal) {
  board.addEventListener("toggle", ({ target }) => {
    if (target.open) target.querySelector("[name=title]")?.focus();
  }, { capture: true, signal });

  board.addEventListener("click", ({ target }) => {
    const details = target.closest("[data-cancel]")?.closest("details");
    if (!details) return;
    details.open = false;
    details.querySelector("summary").focus();
  }, { signal });

  board.addEventListener("keydown", (event) => {
    const cancel = event.target.form?.querySelector("[data-cancel]");
    if (event.key !== "Escape" || !cancel) return;
    event.preventDefault();
    cancel.click();
  }, { signal });

  board.addEventListener("htmx:beforeOnLoad", keepTypingAhead, { signal });
}

/** A saved form is cleared, but someone who types fast has begun the next title by then. */
function keepTypingAhead({ target, detail }) {
  if (!target.matches(".add-card form") || detail.xhr.status >= 300) return;
  const input = target.elements.title;
  const sent = detail.requestConfig.formData.get("title");
  const ahead = input.value.startsWith(sent) ? input.value.slice(sent.length) : input.value;
  if (!ahead) return;
  queueMicrotask(() => {
    input.value = ahead;
    input.dispatchEvent(new Event("input", { bubbles: true }));
  });
}
