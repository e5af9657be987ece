// Fetches what a data-prefetch link opens ahead of time, and shows that copy without a round trip.
// A copy is dropped at any sign of a change, and one that has waited is checked once it is shown.
import { withLocalIcons } from "./icons.js";
import { main, open, pageHeaders, panel, shownState } from "./regions.js";
import { showBusy } from "./requests.js";

// The tag does not cover the time of day, which moves the now-line.
const LIFETIME_MS = 30_000;
// A copy with no tag cannot be checked, so it serves only the click that follows the pointing.
const UNTAGGED_LIFETIME_MS = 3_000;
const PATIENCE_MS = 4_000;
const REST_MS = 50;
// A pointer may wander over a full week without a click, and every request costs reads.
const GUESSES_A_CLICK = 2;
const NOT_MODIFIED = 304;
const SIDES = ["next", "previous"];

const copies = new Map();
// By region, the copy that a click is waiting for.
const awaited = new Map();
let direction;
let resting;
let guesses = 0;

const regionOf = (link) => document.getElementById(link.dataset.open || "main");
const isStep = (link) => SIDES.includes(link.dataset.prefetch);
const keyOf = (region, url) => `${region.id} ${url}`;

function ask(region, url, more) {
  const headers = { "HX-Request": "true", "HX-Target": region.id, ...more };
  return fetch(url, { headers, redirect: "manual", signal: AbortSignal.timeout(PATIENCE_MS) });
}

async function download(region, url, sent) {
  const response = await ask(region, url, sent);
  const { status, headers } = response;
  const isForRegion = [null, `#${region.id}`].includes(headers.get("HX-Retarget")) && !headers.has("HX-Redirect");
  if (status === 200 && isForRegion && !headers.has("Nexus-Copy")) return { html: await response.text(), tag: headers.get("ETag") };
}

/** `sent` holds the headers that it was asked for with. */
async function keep(key, coming, sent) {
  const copy = { coming, sent, state: shownState() };
  copies.set(key, copy);
  const lifetime = (await coming)?.tag ? LIFETIME_MS : UNTAGGED_LIFETIME_MS;
  setTimeout(() => copies.get(key) === copy && copies.delete(key), lifetime);
}

function copyFor(link) {
  const copy = copies.get(keyOf(regionOf(link), link.href));
  // The answer to a step lacks the sidebar, so it suits no other link.
  if (copy?.state === shownState() && (isStep(link) || !copy.sent["Nexus-Step-From"])) return copy;
}

/** True if it sent a request. */
function prefetch(link) {
  if (!link || link.ariaCurrent || document.hidden || navigator.connection?.saveData || copyFor(link)) return false;
  const region = regionOf(link);
  const sent = region === main ? pageHeaders({ isStep: isStep(link) }) : {};
  // After a failure, the visit asks for the page as usual.
  keep(keyOf(region, link.href), download(region, link.href, sent).catch(() => {}), sent);
  return true;
}

function guess(link) {
  if (guesses < GUESSES_A_CLICK && prefetch(link)) guesses++;
}

/** Opens a data-open link, from its copy if there is one. */
export async function follow(link) {
  const { href: url } = link;
  const region = regionOf(link);
  const copy = copyFor(link);
  const options = { isStep: isStep(link) };
  direction = options.isStep && link.dataset.prefetch;
  guesses = 0;
  if (!copy) return open(region.id, url, options);

  // Its forms hold request keys, which are good for one write.
  copies.delete(keyOf(region, url));
  htmx.trigger(region, "htmx:abort");
  awaited.set(region, copy);
  const page = await copy.coming.finally(showBusy());
  if (awaited.get(region) !== copy) return;
  if (!page) return open(region.id, url, options);
  const swapStyle = region === main ? "morph" : "innerHTML";
  const eventInfo = { target: region, prefetched: url };
  htmx.swap(region, withLocalIcons(page.html), { swapStyle }, { contextElement: region, eventInfo });
  if (!page.tag) return;
  keep(keyOf(region, url), copy.coming, copy.sent);
  const checked = await ask(region, url, { ...copy.sent, "If-None-Match": page.tag }).catch(() => {});
  if (checked?.status !== NOT_MODIFIED) htmx.trigger(document.body, "nexus:refresh");
}

// A pointer that only passes over a link fetches nothing.
document.addEventListener("pointermove", ({ target, buttons }) => {
  clearTimeout(resting);
  const link = !buttons && target.closest?.("a[data-prefetch]");
  if (link) resting = setTimeout(guess, REST_MS, link);
});
document.addEventListener("click", () => clearTimeout(resting), { capture: true });

// A later visit, or the closing of the panel, takes over from a click that waits for its copy.
document.addEventListener("htmx:abort", ({ target }) => awaited.delete(target));
document.addEventListener("htmx:beforeSend", ({ target, detail: { requestConfig } }) => {
  awaited.delete(target);
  if (requestConfig.verb !== "get") copies.clear();
});

main.addEventListener("htmx:afterSwap", ({ target, detail: { prefetched, xhr, requestConfig: request } }) => {
  if (target !== main || !(prefetched || (request.verb === "get" && request.elt === main))) return;
  const tag = xhr?.getResponseHeader("ETag");
  if (tag && !xhr.getResponseHeader("Nexus-Copy")) {
    // The way back costs no request ahead of time.
    const sent = Object.fromEntries(Object.entries(request.headers).filter(([name]) => name.startsWith("Nexus-")));
    keep(keyOf(main, xhr.responseURL), Promise.resolve({ html: xhr.response, tag }), sent);
  }
  if (direction) prefetch(main.querySelector(`a[data-prefetch="${direction}"]`));
  direction = undefined;
});

document.addEventListener("nexus:refresh", () => copies.clear());
