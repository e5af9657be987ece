// Shows what has become of a draft: the quiet status, and whatever needs an answer.
const WORDS = {
  "": "",
  discarded: "",
  saving: "Saving…",
  saved: "Saved",
  offline: "Offline: kept on this device",
  signedOut: "Signed out: kept on this device",
};
const NOT_STORED = "Not saved: keep this tab open";

export function showStatus(form, draft) {
  const { status, answer, isStored } = draft;
  const isAtRisk = draft.state.isUnsent && !isStored;
  // drafts.js then asks before the editor is left.
  form.toggleAttribute("data-disposable", !isAtRisk);
  const words = isAtRisk && status !== "saving" ? NOT_STORED : (WORDS[status] ?? "Not saved: kept on this device");
  const label = form.querySelector("[data-status]");
  if (label.textContent !== words) label.textContent = words;

  for (const part of form.querySelectorAll("[data-when]")) part.hidden = part.dataset.when !== status;
  if (status === "refused") form.querySelector("[data-refusal]").textContent = answer.message;
  if (status === "conflict") showConflict(form, answer);
}

function showConflict(form, { mine, theirs }) {
  for (const comparison of form.querySelectorAll("[data-compares]")) {
    const name = comparison.dataset.compares;
    const [left, right] = comparison.querySelectorAll(".conflict__text");
    comparison.hidden = !(name in theirs);
    left.textContent = mine[name] || "(empty)";
    right.textContent = theirs[name] || "(empty)";
  }
}
