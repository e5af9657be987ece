// On the page that the service worker shows when a sign-out did not reach the server.
import { signOutLater } from "../offline/forgetting.js";

export default function finishSignOut(section, signal) {
  // Another site can post to that address too, and must not discard what is unsent.
  const isAskedFor = location.pathname === section.dataset.url && document.referrer.startsWith(`${location.origin}/`);
  if (!isAskedFor) return;
  signOutLater();
  section.hidden = false;
  section.previousElementSibling.remove();
  addEventListener("online", () => location.replace("/"), { signal });
}
