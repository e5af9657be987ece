// The server decides what is now, next and overdue, so it is asked again as each minute begins.
// When a row leaves the list, the focus goes to the one that takes its place.
const MINUTE_MS = 60_000;

export default function today(page, signal) {
  const refresh = () => document.hidden || htmx.trigger(document.body, "nexus:refresh", { skipsPoll: true });
  let timer;
  (function atNextMinute() {
    timer = setTimeout(() => {
      refresh();
      atNextMinute();
    }, MINUTE_MS - (Date.now() % MINUTE_MS) + 500);
  })();
  signal.addEventListener("abort", () => clearTimeout(timer));
  document.addEventListener("visibilitychange", refresh, { signal });

  const rows = () => [...page.querySelectorAll(".day-row")];
  let focused = null;
  page.addEventListener("focusin", ({ target }) => {
    const row = target.closest(".day-row");
    focused = row && { row, index: rows().indexOf(row) };
  }, { signal });
  document.addEventListener("htmx:afterSettle", () => {
    if (!focused || focused.row.isConnected || document.activeElement !== document.body) return;
    const left = rows();
    (left[focused.index] ?? left.at(-1))?.querySelector(".row__title").focus({ preventScroll: true });
  }, { signal });
}
