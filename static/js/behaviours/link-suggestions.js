// Typing [[ in a Markdown field suggests items to link to.
import { Listbox } from "../suggestions/listbox.js";
import { finishLink, unfinishedLink } from "../suggestions/typing.js";

const PAUSE_MS = 80;
const STEPS = { ArrowDown: 1, ArrowUp: -1 };

export default function suggestLinks(field, signal) {
  const listbox = new Listbox(field, choose);
  let link = null;
  let dismissedAt = null;
  let request;
  let loading;

  function close() {
    request?.abort();
    link = null;
    listbox.hide();
  }

  function choose(option) {
    if (!(option && link)) return;
    const { text, name, id, exact } = option.dataset;
    // In this text, the title may already stand for an item that has since been renamed.
    const meant = new Map(JSON.parse(field.dataset.links ?? "[]")).get(name);
    finishLink(field, link.start, meant && meant !== id ? exact : text);
  }

  async function load({ start, query }, cancelled) {
    await new Promise((resume) => setTimeout(resume, PAUSE_MS));
    try {
      const url = `${field.dataset.suggestionsUrl}?${new URLSearchParams({ q: query })}`;
      const response = await fetch(url, { signal: cancelled, redirect: "error" });
      listbox.show(response.ok ? await response.text() : "", start);
    } catch {
      // Offline or signed out, a link can still be typed in full.
      if (!cancelled.aborted) listbox.hide();
    }
  }

  function follow() {
    const typed = unfinishedLink(field);
    if (typed?.start !== dismissedAt) dismissedAt = null;
    if (!typed || dismissedAt !== null) return close();
    if (typed.start === link?.start && typed.query === link.query) return;
    link = typed;
    request?.abort();
    request = new AbortController();
    loading = load(typed, request.signal);
  }

  async function chooseActive() {
    // The list may still be that of fewer letters.
    const asked = link;
    await loading;
    if (link === asked) choose(listbox.active);
  }

  function onKey(event) {
    const isModified = event.ctrlKey || event.metaKey || event.altKey || event.shiftKey;
    if (!listbox.isOpen || isModified) return;
    if (event.key in STEPS) {
      listbox.step(STEPS[event.key]);
    } else if (event.key === "Enter" || event.key === "Tab") {
      chooseActive();
    } else if (event.key === "Escape") {
      dismissedAt = link.start;
      close();
    } else {
      return;
    }
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  const keepAtCaret = () => listbox.isOpen && listbox.place(link.start);
  field.addEventListener("input", follow, { signal });
  field.addEventListener("keydown", onKey, { signal, capture: true });
  field.addEventListener("blur", close, { signal });
  document.addEventListener("selectionchange", () => link && follow(), { signal });
  document.addEventListener("scroll", ({ target }) => target.contains(field) && keepAtCaret(), { signal, capture: true });
  visualViewport.addEventListener("resize", keepAtCaret, { signal });
  signal.addEventListener("abort", () => {
    close();
    listbox.remove();
  });
  // Typing may have begun while this module was loading.
  if (field.matches(":focus")) follow();
}
