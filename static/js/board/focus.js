// A task that a key has changed may move or leave the page. The focus follows it, or goes to the next.
import { main } from "../regions.js";

let watching;

export function keepFocusNear(link) {
  const entry = link.closest("[data-entry]");
  const list = entry ? main : link.closest("ul, tbody");
  const alike = entry ? `[data-entry]${entry.matches("[data-timed]") ? "[data-timed]" : ":not([data-timed])"} a` : "a[data-open=panel]";
  const linksIn = () => [...(list?.querySelectorAll(alike) ?? [])];
  const [index, { href }] = [linksIn().indexOf(link), link];
  watching?.abort();
  watching = new AbortController();
  document.addEventListener("htmx:afterSwap", () => {
    if (document.activeElement === link) return;
    watching.abort();
    if (document.activeElement !== document.body) return;
    const links = linksIn();
    const next = entry ? null : (links[index] ?? links.at(-1));
    (links.find((each) => each.href === href) ?? next)?.focus();
  }, { signal: watching.signal });
}
