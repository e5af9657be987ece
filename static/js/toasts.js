import { mayRetry } from "./retrying.js";

export const toasts = document.getElementById("toasts");

const SHOWN_MS = 8000;

/** Shows a message in place of the last one. `undo` is a URL; `link` and `offer` are {url, label}. One that `isLasting` is not replaced. */
export function toast({ message, isError = false, undo, undoLabel = "Undo", link, offer, isLasting = false }) {
  const element = document.getElementById("toast-template").content.firstElementChild.cloneNode(true);
  element.classList.toggle("toast--error", isError);
  element.classList.toggle("toast--message", !isLasting);
  element.querySelector(".toast__message").textContent = message;

  const [undoButton, anchor] = element.querySelectorAll(".button");
  if (offer) undoButton.before(offerButton(undoButton.cloneNode(), offer));
  undoButton.textContent = undoLabel;
  if (undo) undoButton.addEventListener("click", () => runUndo(element, undo), { once: true });
  else undoButton.remove();
  if (link) Object.assign(anchor, { href: link.url, textContent: link.label });
  else anchor.remove();

  toasts.querySelector(".toast--message")?.remove();
  toasts.append(element);
  if (!link) removeLater(element);
}

function offerButton(button, { url, label }) {
  button.textContent = label;
  button.addEventListener("click", () => {
    button.closest(".toast").remove();
    htmx.ajax("POST", url, { source: toasts, swap: "none" }).catch(() => {});
  });
  return button;
}

async function runUndo(element, url) {
  element.remove();
  let status = 0;
  const noteStatus = ({ target, detail }) => {
    if (target === toasts) status = detail.xhr.status;
  };
  toasts.addEventListener("htmx:afterRequest", noteStatus);
  await htmx.ajax("POST", url, { source: toasts, swap: "none" }).catch(() => {});
  toasts.removeEventListener("htmx:afterRequest", noteStatus);
  // A phone has no other way to this undo.
  if (mayRetry(status)) toast({ message: "Nexus cannot undo that just now.", isError: true, undo: url });
}

function removeLater(element) {
  setTimeout(() => {
    if (element.matches(":hover, :focus-within")) removeLater(element);
    else element.remove();
  }, SHOWN_MS);
}

toasts.addEventListener("click", ({ target }) => {
  target.closest("[data-dismiss]")?.closest(".toast").remove();
});

document.addEventListener("nexus:toast", ({ target, detail }) => {
  if (!target.matches("[data-background]")) toast(detail);
});

// Most pages never show a toast, so what places them comes with the first.
new MutationObserver((_, observer) => {
  observer.disconnect();
  import("./toast-placing.js").then(({ keepClear }) => keepClear(toasts), () => {});
}).observe(toasts, { childList: true });

for (const waiting of document.querySelectorAll("[data-toast]")) {
  toast({ message: waiting.dataset.toast, isError: waiting.value === "error" });
}
