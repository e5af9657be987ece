// Going back from a discussion or a series returns to the page that listed it, with its filters and on its row.
import { main, urls } from "../regions.js";

// By the path that a row opened: the address of its page, and its id.
const origins = new Map();
let latest = null;

export default function mailTrail(_tabs, signal) {
  main.addEventListener("click", ({ target }) => {
    const link = target.closest("a[data-open]");
    if (link?.matches("li[id] .row__title")) {
      latest = { url: urls.main, rowId: link.closest("li[id]").id };
      origins.set(link.pathname, latest);
    } else if (link?.matches("[data-back]")) {
      latest = origins.get(new URL(urls.main, location).pathname);
      if (latest) link.href = latest.url;
    }
  }, { signal });

  function focusRow() {
    if (latest?.url !== urls.main) return;
    document.getElementById(latest.rowId)?.querySelector(".row__title").focus();
    latest = null;
  }

  document.addEventListener("htmx:afterSettle", ({ detail }) => {
    if (detail.target === main && !detail.requestConfig?.elt.matches("[data-background]")) focusRow();
  }, { signal });
  focusRow();
}
