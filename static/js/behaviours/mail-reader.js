// A discussion: loads bodies as they come near, marks what has been seen as read, and takes the keys.
import { withLocalIcons } from "../icons.js";
import { post } from "../mail/posting.js";
import { toast } from "../toasts.js";

const BODIES_AT_ONCE = 10;
// A message that is only scrolled past stays unread.
const LOOK_EVERY_MS = 400;
const RETRY_MS = 5000;

const keyOf = (message) => message.id.slice(2);
const isLoaded = (message) => !message.lastElementChild.hasAttribute("data-left-out");

export default function mailReader(reader, signal) {
  const thread = reader.querySelector(".mail-thread");
  const messages = () => [...thread.querySelectorAll(".mail-message")];
  const messageAt = (key) => document.getElementById(`m-${key}`);
  const branchOf = (message) => document.getElementById(`t-${keyOf(message)}`);
  const near = new Set();
  const keptUnread = new Set();
  const becomesRead = (message) => message.hasAttribute("data-unread") && !keptUnread.has(message);
  let current = null;
  let inSight = [];
  // Where the last jump left the thread. Until the reader scrolls away, its message stays the current one.
  let jumpedTo = null;
  let isLoading = false;
  let retryAt = 0;

  function setCurrent(message) {
    for (const marked of reader.querySelectorAll(".mail-message[aria-current], .mail-tree [aria-current]")) {
      marked.ariaCurrent = null;
    }
    current = message;
    message.ariaCurrent = "true";
    const branch = branchOf(message);
    if (branch) branch.ariaCurrent = "true";
    branch?.scrollIntoView({ block: "nearest" });
  }

  function align(message) {
    if (message === messages()[0]) thread.scrollTop = 0;
    else message.scrollIntoView({ block: "start" });
    jumpedTo = thread.scrollTop;
  }

  function goTo(message) {
    if (!message) return;
    reader.removeAttribute("data-shows-tree");
    mark([current].filter((it) => isLoaded(it) && becomesRead(it)), false);
    setCurrent(message);
    align(message);
    message.focus({ preventScroll: true });
  }

  async function load() {
    const waiting = [...near].filter((message) => message.isConnected && !isLoaded(message)).slice(0, BODIES_AT_ONCE);
    if (isLoading || !waiting.length || Date.now() < retryAt) return;
    isLoading = true;
    try {
      const query = new URLSearchParams(waiting.map((message) => ["m", keyOf(message)]));
      const response = await fetch(`${reader.dataset.bodiesUrl}?${query}`, { signal, redirect: "error" });
      fill(waiting, await response.json());
    } catch {
      retryAt = Date.now() + RETRY_MS;
    }
    isLoading = false;
    load();
  }

  // Bodies above the one that is being read must not push it away.
  function fill(waiting, bodies) {
    const [top, isPinned] = [current.getBoundingClientRect().top, thread.scrollTop === jumpedTo];
    for (const message of waiting) {
      message.lastElementChild.innerHTML = withLocalIcons(bodies[keyOf(message)] ?? "This message has expired.");
      message.lastElementChild.removeAttribute("data-left-out");
    }
    if (isPinned) align(current);
    else thread.scrollTop += current.getBoundingClientRect().top - top;
  }

  function mark(some, isUnread) {
    const show = (isSo) => some.forEach((it) => [it, branchOf(it)].forEach((part) => part?.toggleAttribute("data-unread", isSo)));
    if (!some.length) return Promise.resolve(true);
    show(isUnread);
    const serials = some.map((message) => message.dataset.serial).join(" ");
    return post(reader.dataset.marksUrl, { serials, ...(isUnread && { unread: "on" }) }).then(() => true, () => {
      show(!isUnread);
      retryAt = Date.now() + RETRY_MS;
      return false;
    });
  }

  function onScreen() {
    const { top, bottom } = thread.getBoundingClientRect();
    const shown = [...near].map((message) => [message, message.getBoundingClientRect()])
      .filter(([, box]) => box.bottom > top + 48 && Math.min(box.top + 96, box.bottom) < bottom + 1);
    return shown.sort(([, a], [, b]) => a.top - b.top).map(([message]) => message);
  }

  function followScroll() {
    if (thread.scrollTop === jumpedTo) return;
    jumpedTo = null;
    const [first] = onScreen();
    if (first && first !== current) setCurrent(first);
  }

  function look() {
    if (document.hidden) return;
    load();
    const now = onScreen().filter(isLoaded);
    const seen = now.filter((it) => inSight.includes(it) && becomesRead(it));
    inSight = now;
    if (Date.now() >= retryAt) mark(seen, false);
  }

  function toggleAll(selector) {
    const folds = [...current.querySelectorAll(selector)];
    const opens = folds.some((fold) => !fold.open);
    for (const fold of folds) fold.open = opens;
  }

  const failed = () => toast({ message: "That could not be saved. Try again.", isError: true });
  const step = (by) => goTo(messages()[messages().indexOf(current) + by]);
  const actions = {
    next: () => step(1),
    previous: () => step(-1),
    nextUnread() {
      const [all, at] = [messages(), messages().indexOf(current)];
      const found = [...all.slice(at + 1), ...all.slice(0, at)].find((it) => it.hasAttribute("data-unread"));
      if (found) goTo(found);
      else toast({ message: "No more unread messages" });
    },
    parent: () => current.querySelector(".mail-message__parent")?.click(),
    reply: () => current.querySelector("[data-reply]")?.click(),
    quotes: () => toggleAll(".mail-quote details"),
    diffs: () => toggleAll(".diff"),
    link: () => (current.querySelector("[data-about]") ?? reader.querySelector("[data-about]")).click(),
    top: () => goTo(messages()[0]),
    tree: () => reader.toggleAttribute("data-shows-tree"),
    async unread() {
      keptUnread.add(current);
      if (!await mark([current], !current.hasAttribute("data-unread"))) failed();
    },
    async allRead() {
      if (await mark(messages().filter((it) => it.hasAttribute("data-unread")), false)) toast({ message: "Marked as read" });
      else failed();
    },
  };

  const observer = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) near[isIntersecting ? "add" : "delete"](target);
    // After a leap, such as by the Home key, only now is it known what is on the screen.
    followScroll();
    load();
  }, { root: thread, rootMargin: "800px 0px" });

  // The toolbar has an action too.
  reader.closest("#main").addEventListener("click", (event) => {
    const action = event.target.closest("[data-do]")?.dataset.do;
    if (action) return actions[action]();
    const link = event.target.closest(".mail-reader a[href]");
    const named = link?.origin === location.origin && messageAt(new URLSearchParams(link.search).get("m"));
    if (named && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
      event.preventDefault();
      goTo(named);
    } else if (event.target.closest(".mail-message")) {
      setCurrent(event.target.closest(".mail-message"));
    }
  }, { signal });

  thread.addEventListener("scroll", followScroll, { signal, passive: true });

  // A refresh can bring new messages, and takes away the marks that only this script knows.
  function watch({ detail } = {}) {
    if (detail && !detail.target.contains(reader)) return;
    for (const message of messages()) observer.observe(message);
    const isVisit = !detail?.requestConfig?.elt.matches("[data-background]");
    if (isVisit || !current.isConnected) {
      setCurrent(messageAt(reader.dataset.start));
      align(current);
    } else {
      setCurrent(current);
    }
  }

  document.addEventListener("htmx:afterSettle", watch, { signal });
  const looking = setInterval(look, LOOK_EVERY_MS);
  signal.addEventListener("abort", () => {
    clearInterval(looking);
    observer.disconnect();
  });
  watch();
  if (!document.querySelector("#panel > *")) current.focus({ preventScroll: true });
}
