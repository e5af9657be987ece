// Loads the tray's contents when they did not come with the page, and only while the tray shows.
import { main } from "../regions.js";

const RETRY_MS = 300;
const NEAR_THE_END_PX = 200;

export function keepLoaded(tray, signal) {
  const contents = tray.querySelector("#tray-contents");
  let shown = "";
  let isStale = !("filled" in tray.dataset);
  let retry;

  function loadIfStale() {
    if (!isStale || !tray.offsetWidth) return;
    isStale = false;
    const request = { source: contents, target: contents, swap: "morph" };
    htmx.ajax("GET", `${tray.dataset.url}&shown=${shown}`, request).catch(() => (isStale = !("filled" in tray.dataset)));
  }
  function reload() {
    isStale = true;
    loadIfStale();
  }
  function showMore() {
    const more = tray.querySelector("[data-shown]")?.dataset.shown;
    if (!more || more === shown) return;
    shown = more;
    reload();
  }

  main.addEventListener("htmx:afterSwap", ({ target }) => {
    if (target !== main) return;
    isStale = !("filled" in tray.dataset);
    // An answer that is on its way would be the older one.
    if (!isStale) htmx.trigger(contents, "htmx:abort");
    // Measuring at once would lay the page out twice, the first time before vars.js has placed anything.
    requestAnimationFrame(loadIfStale);
  }, { signal });
  contents.addEventListener("htmx:beforeSwap", (event) => {
    if (!tray.querySelector(".is-lifted")) return;
    // A card must stay where it is while it is held.
    event.preventDefault();
    clearTimeout(retry);
    retry = setTimeout(reload, RETRY_MS);
  }, { signal });
  tray.addEventListener("click", ({ target }) => target.closest("[data-shown]") && showMore(), { signal });
  tray.addEventListener("scroll", ({ target: list }) => {
    if (list.scrollHeight - list.scrollTop - list.clientHeight < NEAR_THE_END_PX) showMore();
  }, { signal, capture: true });

  const sight = new ResizeObserver(loadIfStale);
  sight.observe(tray);
  signal.addEventListener("abort", () => sight.disconnect());
}
