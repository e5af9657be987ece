// What Ctrl/Cmd+B, I, K and L do, and the buttons that stand for them on a phone.
import { indent, outdent } from "./lists.js";
import { nodeAt, partsOf } from "./syntax.js";

const LINE_START = /^([\s>]*)((?:[-+*]|\d{1,9}[.)]) +)?(?:\[([ xX])\] )?/;

function apply(view, changes, selection) {
  view.dispatch({ changes, selection, scrollIntoView: true, userEvent: "input.format" });
  return true;
}

/** The selection, or else the word at the cursor. */
function wordsOf(state) {
  const { main } = state.selection;
  return main.empty ? (state.wordAt(main.head) ?? main) : main;
}

/** Emphasis cannot begin or end with a space, nor take in a list's or a heading's marks. */
function stretchesOf(state, { from, to }) {
  const stretches = [];
  for (let number = state.doc.lineAt(from).number; number <= state.doc.lineAt(to).number; number++) {
    const line = state.doc.line(number);
    const start = Math.max(from, line.from + (line.text.match(/^#+ /) ?? line.text.match(LINE_START))[0].length);
    const found = state.sliceDoc(start, Math.min(to, line.to)).match(/\S(.*\S)?/);
    if (found) stretches.push({ from: start + found.index, to: start + found.index + found[0].length });
  }
  return stretches;
}

const emphasis = (name, mark) => (view) => {
  const { state } = view;
  const { main } = state.selection;
  const { head } = main;
  const stretches = stretchesOf(state, wordsOf(state));
  const around = (main.empty ? [main] : stretches).map(({ from, to }) => nodeAt(state, from, [name], 1) ?? nodeAt(state, to, [name]));
  if (around.length && around.every(Boolean)) {
    // At the end of the words, the key stops the emphasis so that typing can go on without it.
    if (main.empty && head === around[0].lastChild.from) return apply(view, [], { anchor: around[0].to });
    return apply(view, around.flatMap((node) => [node.firstChild, node.lastChild]).map(({ from, to }) => ({ from, to })));
  }
  if (!stretches.length) {
    const [before, after] = [state.sliceDoc(Math.max(head - 3, 0), head).match(/\**$/)[0], state.sliceDoc(head, head + 3).match(/^\**/)[0]];
    // After a space the closing marks are not emphasis yet, so they go in front of it.
    const open = after === mark && !before && state.sliceDoc(head - 1, head) === " ";
    if (open) return apply(view, { from: head - 1, to: head + mark.length, insert: `${mark} ` }, { anchor: head + mark.length });
    if (before === mark && after === mark) return apply(view, { from: head - mark.length, to: head + mark.length });
    return apply(view, { from: head, insert: mark + mark }, { anchor: head + mark.length });
  }
  const changes = state.changes(stretches.flatMap(({ from, to }) => [{ from, insert: mark }, { from: to, insert: mark }]));
  const kept = { anchor: changes.mapPos(stretches[0].from, 1), head: changes.mapPos(stretches.at(-1).to, -1) };
  return apply(view, changes, main.empty ? { anchor: head + mark.length } : kept);
};

/** Opens a pill with its words selected. Its target stays. */
function reword(view, { from, to }) {
  const link = view.state.sliceDoc(from, to);
  if (link.includes("|")) return apply(view, [], { anchor: from + link.indexOf("|") + 1, head: to - 2 });
  const { title } = partsOf(link);
  return apply(view, { from: to - 2, insert: `|${title}` }, { anchor: to - 1, head: to - 1 + title.length });
}

function link(view) {
  const { state } = view;
  const { head, empty } = state.selection.main;
  const present = empty && (nodeAt(state, head, ["ItemLink", "Link"]) ?? nodeAt(state, head, ["ItemLink"], 1));
  if (present?.name === "ItemLink") return reword(view, present);
  const url = present && present.getChildren("URL").at(-1);
  if (url) return apply(view, [], { anchor: url.from, head: url.to });
  const { from, to } = (empty && nodeAt(state, head, ["URL"])) || wordsOf(state);
  const words = state.sliceDoc(from, to);
  if (/^https?:\S+$/.test(words)) return apply(view, { from, to, insert: `[](${words})` }, { anchor: from + 1 });
  return apply(view, { from, to, insert: `[${words}]()` }, { anchor: words ? to + 3 : from + 1 });
}

/** Gives each selected line a box, or turns the one that it has. */
function box(view) {
  const { state } = view;
  const [first, last] = [state.selection.main.from, state.selection.main.to].map((at) => state.doc.lineAt(at).number);
  const edits = [];
  for (let number = first; number <= last; number++) {
    const { from, text } = state.doc.line(number);
    const [start, , marker, tick] = text.match(LINE_START);
    const end = from + start.length;
    if (marker && tick) edits.push({ from: end - 3, to: end - 2, insert: tick === " " ? "x" : " " });
    else if (text || first === last) edits.push({ from: tick ? end - 4 : end, to: end, insert: marker ? "[ ] " : "- [ ] " });
  }
  const changes = state.changes(edits);
  return apply(view, changes, state.selection.map(changes, 1));
}

function itemLink(view) {
  const { from, to } = view.state.selection.main;
  return apply(view, { from, insert: "[[" }, { anchor: to + 2 });
}

export const FORMATS = { bold: emphasis("StrongEmphasis", "**"), italic: emphasis("Emphasis", "*"), link, itemLink, box, indent, outdent };

export const formatKeys = [
  { key: "Mod-b", run: FORMATS.bold },
  { key: "Mod-i", run: FORMATS.italic },
  { key: "Mod-l", run: box },
];
