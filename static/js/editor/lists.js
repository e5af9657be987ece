// Enter, Backspace and Tab in lists and quotes.
import { EditorView, deleteMarkupBackward, insertNewlineContinueMarkupCommand, keymap } from "../../vendor/codemirror-6/codemirror.min.js";
import { isInCode, nodeAt } from "./syntax.js";

const EMPTY_ITEM = /^(?:[-+*]|\d{1,9}[.)]) +(?:\[[ xX]\] *)?$/;
const QUOTES = /^(?:\s*> ?)*/;
const WAY_OUT = "Tab now leaves the text.";

const columnOf = (state, position) => position - state.doc.lineAt(position).from;
const itemOn = (state, { from, text }) => nodeAt(state, from + text.match(/^[\s>]*/)[0].length, ["ListItem"], 1);
const firstItem = (state) => itemOn(state, state.doc.lineAt(state.selection.main.from));

/** A blank line is left, or what is typed next would belong to the last item. */
function endList(view) {
  const { state } = view;
  const { head, empty } = state.selection.main;
  const { from, to, text } = state.doc.lineAt(head);
  if (!(empty && head === to && EMPTY_ITEM.test(text)) || isInCode(state, head)) return false;
  view.dispatch({ changes: { from, to, insert: "\n" }, selection: { anchor: from + 1 }, scrollIntoView: true, userEvent: "input" });
  return true;
}

/** Moves the selected items, and what is nested in them, sideways. */
function shift(view, item, by, number) {
  const { state } = view;
  const lastSelected = itemOn(state, state.doc.lineAt(state.selection.main.to));
  const end = Math.max(item.to, lastSelected?.from > item.from ? lastSelected.to : 0);
  const changes = [];
  for (let each = state.doc.lineAt(item.from).number; each <= state.doc.lineAt(end).number; each++) {
    const line = state.doc.line(each);
    const [quotes] = line.text.match(QUOTES);
    const [from, indent] = [line.from + quotes.length, line.text.slice(quotes.length).search(/\S/)];
    if (indent >= 0) changes.push(by > 0 ? { from, insert: " ".repeat(by) } : { from, to: from + Math.min(-by, indent) });
  }
  const mark = item.getChild("ListMark");
  if (item.parent.name === "OrderedList") changes.push({ from: mark.from, to: mark.to - 1, insert: String(number) });
  view.dispatch({ changes, userEvent: "input.indent" });
}

const numberAfter = (state, item) => (item ? parseInt(state.sliceDoc(item.from, item.from + 40)) + 1 || 1 : 1);

/** Both of these say whether the cursor is in a list, even if its item can go no further. */
export function indent(view) {
  const { state } = view;
  const item = firstItem(state);
  // A numbered list that follows a bulleted one, or the reverse, nests in that one's last item.
  const above = item?.prevSibling ?? item?.parent.prevSibling?.getChildren("ListItem").at(-1);
  if (above?.name === "ListItem") {
    const by = columnOf(state, above.getChild("ListMark").to) + 1 - columnOf(state, item.getChild("ListMark").from);
    shift(view, item, Math.max(by, 2), numberAfter(state, above.getChildren("OrderedList").at(-1)?.lastChild));
  }
  return Boolean(item);
}

export function outdent(view) {
  const { state } = view;
  const item = firstItem(state);
  const outer = item?.parent.parent;
  if (outer?.name === "ListItem") {
    const [to, from] = [outer, item].map((each) => columnOf(state, each.getChild("ListMark").from));
    shift(view, item, to - from, numberAfter(state, outer));
  }
  return Boolean(item);
}

/** Tab goes on through the form until the user has worked in the text, and again after Esc. */
export function listKeys() {
  let takesTab = false;

  function release(view) {
    if (!(takesTab && firstItem(view.state))) return false;
    takesTab = false;
    view.dispatch({ effects: EditorView.announce.of(WAY_OUT) });
    return true;
  }

  return [
    EditorView.updateListener.of(({ transactions }) => {
      takesTab ||= transactions.some((each) => ["input", "delete", "select"].some((event) => each.isUserEvent(event)));
    }),
    EditorView.domEventObservers({
      blur: () => (takesTab = false),
      mouseup: () => (takesTab = true),
    }),
    keymap.of([
      { key: "Enter", run: endList },
      { key: "Enter", run: insertNewlineContinueMarkupCommand({ nonTightLists: false }) },
      { key: "Backspace", run: deleteMarkupBackward },
      { key: "Tab", run: (view) => takesTab && indent(view), shift: (view) => takesTab && outdent(view) },
      { key: "Escape", run: release },
    ]),
  ];
}
