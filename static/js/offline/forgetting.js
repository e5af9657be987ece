// Clears what this browser has kept, after a sign-out and when another user signs in.
import { csrfToken } from "../requests.js";
import { isRefusal } from "./choice.js";
import { SHARES_PREFIX } from "./shares.js";
import { askWorker } from "./worker.js";

const OWNER = "nexus.owner";
// Clear-Site-Data would do, but browsers ignore it over the plain HTTP of a home network.
const SIGNED_OUT = "signed_out";
const LEAVING = "nexus.leaving";

/** Tells the other tabs that the session has "ended", or is "in doubt" and must be asked about. */
export const sessionNews = new BroadcastChannel("nexus-session");

// A draft, like a queued write, exists nowhere else. Only its author discards it, when queue.js asks.
const isDraft = (key) => key.startsWith("nexus.draft.");

function forget(isSpared) {
  for (const key of Object.keys(localStorage)) {
    if (!(isDraft(key) || isRefusal(key) || isSpared(key))) localStorage.removeItem(key);
  }
  sessionStorage.clear();
  import("./shared-files.js").then((shared) => shared.dropUnclaimedFiles()).catch(() => {});
}

async function forgetWhoeverLeft() {
  const { user } = document.body.dataset;
  const hasSignedOut = document.cookie.split("; ").includes(`${SIGNED_OUT}=1`);
  if (!user) sessionNews.postMessage(hasSignedOut ? "ended" : "in doubt");
  if (hasSignedOut) {
    document.cookie = `${SIGNED_OUT}=; max-age=0; path=/`;
    forget(() => false);
    await askWorker("forget");
  }
  const owner = localStorage.getItem(OWNER);
  if (!user || user === owner) return;
  sessionNews.postMessage("in doubt");
  const isSpared = (key) => key === OWNER || key.includes(user) || key.startsWith(SHARES_PREFIX);
  localStorage.setItem(OWNER, user);
  // The worker sees the change of user for itself. What was shared while signed out is the newcomer's.
  if (owner) forget(isSpared);
}

/** Only the server can end a session. The CSRF token names this one, since a sign-in replaces it. */
export function signOutLater() {
  forget(() => false);
  localStorage.setItem(LEAVING, csrfToken());
  sessionNews.postMessage("ended");
}

export function isSignOutOwed() {
  try {
    return localStorage.getItem(LEAVING) === csrfToken();
  } catch {
    return false;
  }
}

// This fails only in a browser that is set to store nothing.
forgetWhoeverLeft().catch(() => {});
