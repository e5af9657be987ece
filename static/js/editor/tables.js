// A table is drawn as one while the cursor is elsewhere. Only a state field may replace several lines.
import { Decoration, EditorView, StateEffect, StateField, WidgetType, keymap, syntaxTree } from "../../vendor/codemirror-6/codemirror.min.js";
import { element } from "../elements.js";
import { Pill, targets } from "./pills.js";
import { INLINE_TAGS } from "./syntax.js";

// Unlike text, a table is drawn whole however little of it is on screen.
const LONGEST = 20_000;
const focused = StateEffect.define();

/** What a cell or a stretch of it holds, as nodes and strings. */
function contentOf(view, node) {
  const text = (from, to) => view.state.sliceDoc(from, to);
  const written = text(node.from, node.to);
  if (node.name === "ItemLink") return [new Pill(written, view.state.field(targets).get(written)).toDOM(view)];
  if (node.name === "Escape") return [written.slice(1)];
  if (node.name.endsWith("Mark") && node.name !== "LinkMark") return [];
  if (node.name === "Link" && node.getChild("URL")) {
    const [opening, closing] = node.getChildren("LinkMark");
    return [element("span", { className: "md-link", textContent: text(opening.to, closing.from) })];
  }
  const parts = [];
  let at = node.from;
  for (let child = node.firstChild; child; at = child.to, child = child.nextSibling) parts.push(text(at, child.from), ...contentOf(view, child));
  parts.push(text(at, node.to));
  if (!(node.name in INLINE_TAGS)) return parts;
  return [element(INLINE_TAGS[node.name], {}, ...parts)];
}

/** An empty cell has no node, so the bar after it stands for it. */
function cellsOf(row) {
  const cells = [];
  for (let node = row.firstChild; node; node = node.nextSibling) {
    if (node.name === "TableCell" || node.prevSibling?.name === "TableDelimiter") cells.push(node);
  }
  return cells;
}

class Table extends WidgetType {
  constructor(node, text, known) {
    super();
    Object.assign(this, { node, text, known });
  }

  eq({ text, known }) {
    return text === this.text && known === this.known;
  }

  toDOM(view) {
    const { node } = this;
    const holder = element("div", { className: "md-grid" });
    const table = holder.appendChild(element("table"));
    const rule = node.getChild("TableDelimiter");
    const aligns = view.state.sliceDoc(rule.from, rule.to).match(/:?-+:?/g) ?? [];
    for (const row of [node.firstChild, ...node.getChildren("TableRow")]) {
      const line = table.insertRow();
      cellsOf(row).forEach((cell, column) => {
        const box = line.appendChild(element(row.name === "TableHeader" ? "th" : "td"));
        const isEmpty = cell.name !== "TableCell";
        box.dataset.offset = (isEmpty ? cell.from : cell.to) - node.from;
        if (aligns[column]?.endsWith(":")) box.style.textAlign = aligns[column].startsWith(":") ? "center" : "right";
        if (!isEmpty) box.append(...contentOf(view, cell));
      });
    }
    holder.addEventListener("mousedown", (event) => {
      if (event.target.closest("a")) return;
      event.preventDefault();
      const offset = Number(event.target.closest("[data-offset]")?.dataset.offset ?? this.text.length);
      view.dispatch({ selection: { anchor: view.posAtDOM(holder) + offset }, effects: focused.of(true) });
      view.focus();
    });
    return holder;
  }
}

function drawn(state, hasFocus) {
  const { main } = state.selection;
  const isAway = ({ from, to }) => !hasFocus || main.to < from || main.from > to;
  const ranges = syntaxTree(state).topNode.getChildren("Table")
    .filter((node) => isAway(node) && node.to - node.from < LONGEST && state.doc.lineAt(node.from).from === node.from)
    .map((node) => {
      const widget = new Table(node, state.sliceDoc(node.from, node.to), state.field(targets));
      return Decoration.replace({ widget, block: true }).range(node.from, node.to);
    });
  return { hasFocus, decorations: Decoration.set(ranges) };
}

const drawnTables = StateField.define({
  create: (state) => drawn(state, false),
  update: ({ hasFocus }, { state, effects }) => drawn(state, effects.findLast((it) => it.is(focused))?.value ?? hasFocus),
  provide: (field) => EditorView.decorations.from(field, ({ decorations }) => decorations),
});

/** The arrow keys would otherwise jump over a table. */
const enter = (isDown) => (view) => {
  const { main } = view.state.selection;
  const [from, to] = [main.head, view.moveVertically(main, isDown).head].sort((a, b) => a - b);
  const edges = [];
  view.state.field(drawnTables).decorations.between(from, to, (start, end) => void edges.push(isDown ? start : end));
  if (edges.length) view.dispatch({ selection: { anchor: edges.at(isDown ? 0 : -1) }, scrollIntoView: true });
  return edges.length > 0;
};

export const tables = [
  drawnTables,
  EditorView.focusChangeEffect.of((state, hasFocus) => focused.of(hasFocus)),
  keymap.of([{ key: "ArrowDown", run: enter(true) }, { key: "ArrowUp", run: enter(false) }]),
];
