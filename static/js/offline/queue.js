// Queues a capture, a tick or a move that got no answer, with its request key, and guards signing out.
// Any other sender that may wait says so itself, with a verb in data-waits-as and a title in data-label.
import { forgetRequestKey } from "../requests.js";
import { isAway } from "../retrying.js";
import { toast } from "../toasts.js";
import { sendQueue } from "./queue-sending.js";
import { add, entries, outboxes, reload, remove, waitingTickOf } from "./queue-store.js";

// The shell lists the paths that may wait, with ID in place of an item's id.
function pathsIn(attribute, ...more) {
  const paths = [...document.querySelectorAll(`[${attribute}]`)].flatMap((each) => each.getAttribute(attribute).split(/\s+/));
  return new RegExp(`^(${[...paths, ...more].join("|").replaceAll("ID", "[\\w-]+")})(\\?|$)`);
}

const CAPTURE = pathsIn("data-queued-adds");
// An app that is switched on later is not in the shell, so its ticks go by how their paths end.
const TICK = pathsIn("data-queued-ticks", ".*/(un)?tick/");
const PATIENCE_MS = 10_000;
const RETRY_MS = 10_000;

const mayWait = ({ elt, verb, path }) => verb === "post" && (elt.dataset.waitsAs || CAPTURE.test(path) || TICK.test(path));

function labelOf({ elt, path, formData }) {
  if (elt.dataset.waitsAs) return elt.dataset.label;
  if (formData.has("item")) return elt.ariaLabel;
  if (CAPTURE.test(path)) return formData.get("text") ?? formData.get("title");
  const named = elt.ariaLabel?.match(/^(?:Complete|Done:) (.+)/s)?.[1];
  return named ?? elt.closest("[data-title]")?.dataset.title.trim() ?? "An item";
}

const movesOf = (path) => entries.filter(({ verb, url }) => verb === "Move" && url === path);

async function enqueue(request) {
  const { elt, path: url, formData } = request;
  const fields = new URLSearchParams(formData);
  fields.delete("csrfmiddlewaretoken");
  const label = labelOf(request);
  const isTick = TICK.test(url);
  const verb = elt.dataset.waitsAs || (isTick && elt.ariaChecked === "true" ? "Reopen" : undefined);
  // Such a sender may have its next move ready.
  if (elt.dataset.waitsAs) forgetRequestKey(elt);
  // Both name the same version, so the server would refuse the later one.
  const replaced = verb === "Move" && fields.has("version") ? movesOf(url) : [];
  try {
    await add({ url, body: String(fields), label, verb, isTick, queuedAt: Date.now() });
    await Promise.all(replaced.map(remove));
  } catch {
    return toast({ message: "Nexus cannot be reached, and this browser cannot keep changes. Try again.", isError: true });
  }
  if (!elt.dataset.waitsAs) forgetRequestKey(elt);
  if (elt.matches("form[data-reset]") && elt.elements.title.value === label) elt.reset();
  elt.dispatchEvent(new Event("nexus:queued"));
  toast({ message: "Kept on this device until Nexus can be reached." });
}

document.addEventListener("htmx:configRequest", ({ detail }) => {
  if (mayWait(detail)) detail.timeout = PATIENCE_MS;
});

// Captured, so that requests.js does not report the failure.
for (const failure of ["htmx:sendError", "htmx:timeout", "htmx:responseError"]) {
  document.addEventListener(failure, (event) => {
    const { xhr, requestConfig } = event.detail;
    if (!mayWait(requestConfig) || !isAway(xhr.status)) return;
    event.stopPropagation();
    enqueue(requestConfig);
  }, { capture: true });
}

// A move that gets through must not be taken back by an earlier one that still waits.
document.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (detail.successful) movesOf(detail.requestConfig.path).forEach(remove);
});

// A second click on a tick that waits takes it back.
document.addEventListener("htmx:confirm", (event) => {
  const earlier = waitingTickOf(event.target);
  if (!earlier) return;
  event.preventDefault();
  remove(earlier);
});

// Captured, so that other listeners see a refusal.
document.addEventListener("submit", async (event) => {
  const form = event.target;
  const count = form.matches("[data-sign-out]") ? entries.length + outboxes.flatMap((each) => each.stored()).length : 0;
  if (!count) return;
  event.preventDefault();
  event.stopPropagation();
  const question = count === 1
    ? "1 change has not been sent yet. Sign out and discard it?"
    : `${count} changes have not been sent yet. Sign out and discard them?`;
  if (!confirm(question)) return;
  await Promise.all([...outboxes.map((each) => each.discardAll()), ...entries.map(remove)]);
  // A form ignores this while its submit event is still under way.
  setTimeout(() => form.requestSubmit());
}, { capture: true });

// With no service worker it cannot be fetched once it is needed, so the first touch asks for it too.
const loadView = () => Promise.allSettled([import("./queue-view.js"), ...outboxes.map((each) => each.loadView())]);
for (const type of ["pointerdown", "keydown"]) addEventListener(type, loadView, { once: true });
document.addEventListener("nexus:waiting", () => {
  if (entries.length || outboxes.some((each) => each.waiting().length)) loadView();
});

const catchUp = () => reload().then(sendQueue);
addEventListener("online", catchUp);
addEventListener("focus", catchUp);
setInterval(sendQueue, RETRY_MS);
catchUp();
