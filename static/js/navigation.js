// Links, history and titles. An entry holds only the regions' addresses, so Back is never stale.
import { mayDiscard } from "./drafts.js";
import { follow } from "./prefetch.js";
import { closeDialog, closePanel, dialog, main, modal, open, panel, showDialog, urls } from "./regions.js";
import { mayRetry } from "./retrying.js";

let openerOfPanel = null;

/** Brings the address bar, the title and the highlighted item in line with the regions. */
export function syncAddress({ push = false } = {}) {
  const address = urls.panel ?? urls.main;
  const isNew = push && address !== location.pathname + location.search;
  history[isNew ? "pushState" : "replaceState"]({ ...urls }, "", address);

  const titled = panel.querySelector("[data-title]") ?? main.querySelector("[data-title]");
  document.title = `${titled.dataset.title.trim()} · Nexus`;
  for (const link of main.querySelectorAll('a[data-open="panel"]')) {
    const isOpen = urls.panel?.startsWith(link.pathname) && urls.panel.endsWith(link.search);
    link.ariaCurrent = isOpen ? "true" : null;
  }
}

export function leavePanel() {
  closePanel();
  syncAddress({ push: true });
  (openerOfPanel?.isConnected ? openerOfPanel : main).focus({ preventScroll: true });
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-open]");
  if (!link || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const region = link.dataset.open || "main";
  const replaced = { main: [main, panel, dialog], panel: [panel, dialog], dialog: [dialog] };
  const { page } = link.dataset;
  if (!mayDiscard(...replaced[page ? "main" : region])) return;
  if (region === "panel" && main.contains(link)) openerOfPanel = link;
  if (page) open("main", page).then(() => open(region, link.href, { inPlace: true }));
  else follow(link);
});

document.addEventListener("click", ({ target }) => {
  const closer = target.closest("[data-close]");
  if (target === modal || (closer && modal.contains(closer))) {
    if (mayDiscard(dialog)) closeDialog();
  } else if (closer && panel.contains(closer) && mayDiscard(panel)) {
    leavePanel();
  }
});

modal.addEventListener("cancel", (event) => {
  // A file input fires "cancel" too, when its picker is closed.
  if (event.target === modal && !mayDiscard(dialog)) event.preventDefault();
});

document.addEventListener("htmx:afterSwap", ({ target: region, detail }) => {
  if (region !== detail.target || ![main, panel, dialog].includes(region)) return;
  if (region === dialog) return showDialog();

  const { prefetched, xhr, requestConfig: request } = detail;
  const isVisit = Boolean(prefetched) || (request.verb === "get" && !request.elt.matches("[data-background]"));
  const isNewPlace = isVisit && !request?.headers["Nexus-In-Place"];
  if (isVisit) {
    const { pathname, search } = new URL(prefetched ?? xhr.responseURL);
    urls[region.id] = pathname + search;
  }
  if (isNewPlace) closeDialog();
  if (isNewPlace && region === main) closePanel();
  document.documentElement.dataset.theme = main.firstElementChild.dataset.theme;
  syncAddress({ push: isNewPlace });
  if (isVisit && region === panel) (panel.querySelector("[autofocus]") ?? panel).focus();
});

addEventListener("popstate", async ({ state }) => {
  if (!state) return syncAddress();
  const isOtherPage = state.main !== urls.main;
  if (!mayDiscard(panel, dialog, ...(isOtherPage ? [main] : []))) return syncAddress({ push: true });
  closeDialog();
  closePanel();
  if (isOtherPage) await open("main", state.main, { inPlace: true });
  else htmx.trigger(main, "htmx:abort");
  if (state.panel) await open("panel", state.panel, { inPlace: true });
  else if (!isOtherPage) syncAddress();
});

// Back has changed the address already. An entry that may load later is kept, for the next Back.
for (const failure of ["htmx:sendError", "htmx:timeout", "htmx:responseError"]) {
  document.addEventListener(failure, ({ detail: { xhr, requestConfig } }) => {
    if (requestConfig.headers["Nexus-In-Place"]) syncAddress({ push: mayRetry(xhr.status) });
  });
}

// After a reload with a panel open, only the history entry knows the filters of the page behind it.
const behind = urls.panel && history.state?.panel === urls.panel ? history.state.main : urls.main;
syncAddress();
if (behind !== urls.main && main.querySelector("[data-restore-query]")) open("main", behind, { inPlace: true });
// An item's address opens its panel, where the keyboard should then begin.
if (urls.panel && document.activeElement === document.body) {
  (panel.querySelector("[autofocus]") ?? panel).focus({ preventScroll: true });
}
