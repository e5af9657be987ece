// Loads the outbox on a page with no editor, but only once there is a draft for it to send.
import { storedDrafts } from "./draft-store.js";

function loadOutboxIfNeeded() {
  if (storedDrafts().length) import("./outbox.js").catch(() => {});
}

// A browser does not retry an import that failed, so a later draft waits for a sign of the server.
document.addEventListener("nexus:poll", ({ detail: { answer } }) => answer && loadOutboxIfNeeded());
loadOutboxIfNeeded();
