// Shows the drafts that wait for the server, in the list of waiting changes and on their notes.
import { asTyped, element } from "../offline/as-typed.js";
import { outboxViews } from "../offline/queue-store.js";
import { main, panel, urls } from "../regions.js";
import { nameOf, waitingDrafts } from "./draft-store.js";
import { discardDraft, reopen } from "./outbox.js";

const ofDraft = (state) => ({
  key: state.key,
  verb: state.isNew ? "New note" : "Edit note",
  text: nameOf(state),
  refusal: state.refusal,
  open: () => reopen(state),
  discard: () => discardDraft(state),
});

function markNote({ id, values, refusal }, words) {
  const badge = () => element("span", "badge waiting-mark", refusal ? "Not saved" : words);
  main.querySelector(`#note-${CSS.escape(id)}`)?.append(badge());
  const shown = urls.panel === `/notes/${id}/` && panel.querySelector(".note");
  if (!shown) return;
  const typed = asTyped(values, "waiting-text");
  typed.lastChild.before(badge());
  shown.append(typed);
}

outboxViews.push({
  rows: () => waitingDrafts().map(ofDraft),
  mark: (words) => waitingDrafts().forEach((draft) => markNote(draft, words)),
});
document.dispatchEvent(new Event("nexus:waiting"));
