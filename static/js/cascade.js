// Adds a block that the server has not laid out to a day's column, in the manner of layout/cascade.py.
const LINE_MINUTES = 15;
const FULL_LINE_MINUTES = 26;

function placeOf(entry) {
  const vars = Object.fromEntries(entry.dataset.vars.split(";").map((pair) => pair.split(":")));
  const top = Number(vars["--top"]);
  const length = Number(vars["--length"]);
  // A short entry is drawn a full line long, which is past its end. Only a movable one says when that is.
  const minutes = (Date.parse(entry.dataset.end) - Date.parse(entry.dataset.start)) / 60_000 || LINE_MINUTES;
  const end = top + (length <= FULL_LINE_MINUTES ? Math.min(length, minutes) : length);
  return { entry, top, end, bottom: top + length, depth: Number(vars["--depth"] ?? 0) };
}

/** It goes below the titles that are there, and under the entries that begin later. Positions are minutes. */
export function cascadeInto(day, block, start, end) {
  const others = [...day.querySelectorAll(".entry--block:not([data-leaving])")].filter((entry) => entry !== block).map(placeOf);
  others.sort((a, b) => a.top - b.top);
  let top = start;
  for (const other of others) {
    if (Math.abs(other.top - top) < LINE_MINUTES) top = other.top + LINE_MINUTES;
  }
  const bottom = Math.max(end, top + LINE_MINUTES);
  const beneath = others.filter((other) => other.top < top && top < other.end && !other.entry.matches(".entry--reminder"));
  const next = others.find((other) => other.top > top);
  const depth = Math.max(-1, ...beneath.map((other) => other.depth)) + 1;
  const covered = Math.max(bottom - (next?.top ?? bottom), 0);
  block.dataset.vars = `--top:${top};--length:${bottom - top};--depth:${depth};--deepest:${depth};--covered:${covered}`;
  block.classList.add("entry--inserted");
  const above = others.findLast((other) => other.top < top);
  if (above) {
    above.entry.after(block);
    const { dataset } = above.entry;
    dataset.vars = `${dataset.vars.replace(/;--ceded:\d+/, "")};--ceded:${Math.max(above.bottom - top, 0)}`;
  } else day.insertBefore(block, next?.entry ?? null);
}
