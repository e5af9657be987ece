// Takes the page off the screen once its user is no longer signed in, in hidden tabs too.
import { forgetDrafts, hasDraftWorthAsking } from "./drafts.js";
import { syncAddress } from "./navigation.js";
import { isSignOutOwed, sessionNews } from "./offline/forgetting.js";
import { askWorker } from "./offline/worker.js";

const LEAVING_TAKES_MS = 15_000;

const { dataset } = document.body;
const notice = document.getElementById("signed-out");
const signInUrl = notice.querySelector("a").pathname;
let leavingUntil = 0;

const noteLeaving = () => (leavingUntil = Date.now() + LEAVING_TAKES_MS);

function conceal() {
  dataset.concealed = "";
  document.title = "Nexus";
}

/** Typing that exists nowhere else waits, out of sight, for its author to sign in again. */
function leaveFor(url) {
  conceal();
  if (hasDraftWorthAsking(document)) return notice.open || notice.showModal();
  // Setting out again would cut short what is under way, which may be this tab's own sign-out.
  if (Date.now() < leavingUntil) return;
  noteLeaving();
  location.replace(url);
}

document.addEventListener("nexus:poll", async ({ detail: { answer, isSignedOut, isOtherUser } }) => {
  if (isSignedOut || isOtherUser) {
    if (!("concealed" in dataset)) sessionNews.postMessage("in doubt");
    conceal();
    if (isSignedOut) await askWorker("forget");
    leaveFor(isOtherUser ? "/" : `${signInUrl}?${new URLSearchParams({ next: location.pathname + location.search })}`);
  } else if (answer && isSignOutOwed()) {
    forgetDrafts(document);
    noteLeaving();
    document.querySelector("[data-sign-out]").submit();
  } else if (answer && notice.open) {
    delete dataset.concealed;
    notice.close();
    syncAddress();
  }
});

sessionNews.addEventListener("message", ({ data }) => data === "ended" && leaveFor(signInUrl));
document.addEventListener("submit", ({ target }) => target.matches("[data-sign-out]") && noteLeaving());

notice.addEventListener("close", () => "concealed" in dataset && notice.showModal());
addEventListener("keydown", (event) => notice.open && event.stopImmediatePropagation(), { capture: true });
addEventListener("htmx:confirm", (event) => notice.open && event.preventDefault());

// A page in the back/forward cache hears of nothing, so it comes back blank and is asked for again.
addEventListener("pagehide", ({ persisted }) => persisted && (dataset.concealed = ""));
addEventListener("pageshow", ({ persisted }) => {
  if (!persisted) return;
  forgetDrafts(document);
  location.reload();
});

if (isSignOutOwed()) conceal();
