// What notes need on every page: unsent drafts go out, and what another app has shared is offered.
import { outboxes } from "../offline/queue-store.js";
import { nextShare } from "../offline/shares.js";
import { open } from "../regions.js";
import { storedDrafts, unstore, waitingDrafts } from "./draft-store.js";

// A page with no editor loads the outbox only once there is a draft for it to send.
function loadOutboxIfNeeded() {
  if (storedDrafts().length) import("./outbox.js").catch(() => {});
}

// A browser does not retry an import that failed, so a later draft waits for a sign of the server.
document.addEventListener("nexus:poll", ({ detail: { answer } }) => answer && loadOutboxIfNeeded());
loadOutboxIfNeeded();

outboxes.push({
  stored: storedDrafts,
  waiting: waitingDrafts,
  loadView: () => import("./waiting.js"),
  async discardAll() {
    // The outbox also stops the editors that hold them, unless it cannot be fetched.
    const outbox = await import("./outbox.js").catch(() => null);
    storedDrafts().forEach(outbox?.discardDraft ?? unstore);
  },
});
if (waitingDrafts().length) document.dispatchEvent(new Event("nexus:waiting"));

// The user's tap is what stops other sites from making notes.
if (nextShare()) open("dialog", "/notes/shared/");
