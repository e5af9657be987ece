// What every htmx request shares: CSRF, the request key, the busy hint and failure.
import { forgetDrafts } from "./drafts.js";
import { toast, toasts } from "./toasts.js";

// An element keeps its key until the server has answered for certain, so a retry is recognised.
const requestKeys = new WeakMap();
let waiting = 0;

const TIMEOUT_MS = 30_000;
const UPLOAD = 'form[enctype="multipart/form-data"]';

const isBackground = (element) => element.matches("[data-background]");

/** Shows the busy hint until the function that it returns is called. */
export function showBusy() {
  document.body.toggleAttribute("data-busy", ++waiting > 0);
  return () => document.body.toggleAttribute("data-busy", --waiting > 0);
}

/** Ends the polls and uploads of a part of the page that is about to go. */
export function abandonRequestsIn(root) {
  for (const sender of root.querySelectorAll(`[data-background], ${UPLOAD}`)) htmx.trigger(sender, "htmx:abort");
}

/** A sender of its own gives a request its own key, and no other request makes it wait. Remove it afterwards. */
export const newSender = () => document.body.appendChild(Object.assign(document.createElement("div"), { hidden: true }));

/** For a sender whose request the offline queue has taken over. */
export const forgetRequestKey = (element) => requestKeys.delete(element);

// Read each time: signing in again, in another tab, changes the token.
export const csrfToken = () =>
  document.cookie.match(new RegExp(`(?:^|; )${document.body.dataset.csrfCookie}=([^;]+)`))?.[1];

document.addEventListener("htmx:confirm", (event) => {
  if (event.detail.verb !== "get" && event.target.matches("form.htmx-request, button.htmx-request")) {
    event.preventDefault();
  }
});

document.addEventListener("htmx:configRequest", ({ detail }) => {
  // A form cannot be sent again while it waits, so only an upload may wait without end.
  if (!detail.elt.matches(UPLOAD)) detail.timeout = TIMEOUT_MS;
  if (detail.verb === "get") return;
  if (!requestKeys.has(detail.elt)) {
    // The server looks for an earlier try among the changes that follow the page's position in the log.
    const position = document.querySelector(".page")?.dataset.position ?? "";
    requestKeys.set(detail.elt, `${position}.${crypto.getRandomValues(new Uint32Array(4)).join("-")}`);
  }
  detail.formData.set("request_key", requestKeys.get(detail.elt));
  detail.formData.set("csrfmiddlewaretoken", csrfToken() ?? "");
  // A tab can stay open while someone else signs in to the same browser.
  if (document.body.dataset.user) detail.headers["Nexus-User"] = document.body.dataset.user;
});

// The server's events fire on the sender, which a swap may have taken off the page by then.
function relayIfRemoved({ type, target, detail }) {
  if (!target.isConnected) htmx.trigger(document.body, type, detail);
}

document.addEventListener("htmx:beforeSend", ({ detail: { xhr, requestConfig } }) => {
  if (isBackground(requestConfig.elt)) return;
  requestConfig.elt.addEventListener("nexus:toast", relayIfRemoved);
  requestConfig.elt.addEventListener("nexus:saved", relayIfRemoved);
  xhr.addEventListener("loadend", showBusy());
  // The server asks before it mails people, and htmx hears only what comes of that.
  const { onload } = xhr;
  xhr.onload = () => (xhr.status === 428 ? import("./mail-question.js").then(({ ask }) => ask(xhr, requestConfig), xhr.onerror) : onload.call(xhr));
});

document.addEventListener("htmx:beforeOnLoad", ({ detail: { xhr, requestConfig } }) => {
  const { elt, verb } = requestConfig;
  if (verb === "get") return;
  if (xhr.status < 500) requestKeys.delete(elt);
  if (xhr.status >= 300 && xhr.status !== 422) return;
  toasts.querySelector(".toast--error")?.remove();
  // The answer takes over from what was typed: it was saved, or it comes back with its errors.
  if (elt.matches("form")) forgetDrafts(elt);
  if (xhr.status < 300 && elt.matches("form[data-reset]")) elt.reset();
});

document.addEventListener("htmx:afterSettle", ({ detail }) => {
  if (detail.xhr?.status === 422) document.querySelector('.conflict, [aria-invalid="true"]')?.focus();
});

document.addEventListener("htmx:responseError", ({ target, detail: { xhr } }) => {
  if (isBackground(target) || xhr.getResponseHeader("HX-Trigger")) return;
  toast({ message: `The server answered with error ${xhr.status}. Try again.`, isError: true });
});

for (const failure of ["htmx:sendError", "htmx:timeout"]) {
  document.addEventListener(failure, ({ target, detail }) => {
    if (isBackground(target)) return;
    toast({ message: `Nexus cannot be reached. ${adviceFor(target, detail.requestConfig)}`, isError: true });
  });
}

function adviceFor(sender, request) {
  if (sender.matches("form")) return "What you typed is still here: try again.";
  const isReadingOffline = request?.verb === "get" && document.querySelector(".offline-banner");
  return isReadingOffline ? "This is not available offline." : "Try again.";
}
