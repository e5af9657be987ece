// Reads and writes a Markdown field, whether it is an editor by now or still its textarea.
export const editors = new WeakMap();

/** As {anchor, head}. */
export const selectionOf = (field) =>
  editors.get(field)?.view.state.selection.main ?? { anchor: field.selectionStart, head: field.selectionEnd };

/** Replaces the whole text. That is not typing, so no event is fired. */
export function fill(field, text) {
  field.value = text;
  editors.get(field)?.follow();
}

/** `changes` are {from, to, insert}, in order. Unless they are `isTyped`, no event is fired and Ctrl+Z passes over them. */
export function change(field, changes, { anchor, head }, { isTyped }) {
  if (editors.has(field)) return editors.get(field).change(changes, { anchor, head }, isTyped);
  const { scrollTop } = field;
  for (const { from, to = from, insert = "" } of changes.toReversed()) field.setRangeText(insert, from, to);
  field.setSelectionRange(Math.min(anchor, head), Math.max(anchor, head));
  field.scrollTop = scrollTop;
  if (isTyped) field.dispatchEvent(new Event("input", { bubbles: true }));
}

/** Where the cursor was, however the text is edited while files upload. No marker enters the saved text. */
export class Place {
  constructor(field, signal) {
    Object.assign(this, { field, at: selectionOf(field).head, text: field.value });
    field.addEventListener("input", () => this.#follow(), { signal });
  }

  #follow() {
    const { value } = this.field;
    let start = 0;
    while (start < this.at && value[start] === this.text[start]) start++;
    if (start < this.at) this.at = Math.max(start, this.at + value.length - this.text.length);
    this.text = value;
  }

  /** On lines of its own. */
  insert(markdown) {
    this.#follow();
    const { field, at } = this;
    const [before, after] = [field.value[at - 1] ?? "\n", field.value[at]];
    const insert = `${before === "\n" ? "" : "\n"}${markdown}${after === "\n" ? "" : "\n"}`;
    const moved = (offset) => (offset >= at ? offset + insert.length : offset);
    const { anchor, head } = selectionOf(field);
    change(field, [{ from: at, insert }], { anchor: moved(anchor), head: moved(head) }, { isTyped: true });
    this.at = at + insert.length;
  }
}
