// Draws Markdown as it will read. Marks show only around the cursor, and the text itself is never changed.
import { Decoration, EditorView, ViewPlugin, syntaxTree } from "../../vendor/codemirror-6/codemirror.min.js";
import { Pill, targets } from "./pills.js";
import { EVERY_LINK, INLINE_TAGS, partsOf } from "./syntax.js";
import { Box, Picture, Shape } from "./widgets.js";

// Loading any other picture would tell its host who is reading.
const OWN_PICTURE = /^!\[(.*)\]\((\/files\/[0-9A-Za-z]{1,128}\/content)(?: +"[^"]*")?\)$/;
const WEB_ADDRESS = /^(https?:|mailto:|tel:|\/(?![/\\]))/i;
const HIDDEN = Decoration.replace({ widget: new Shape("md-hidden") });

/** The decorations of what is on screen. Each node is drawn by the method of its name. */
class Drawing {
  ranges = [];
  // The cursor passes over these, and one key deletes them whole.
  atoms = [];

  constructor(view) {
    Object.assign(this, { state: view.state, doc: view.state.doc, selection: view.hasFocus ? view.state.selection.main : null });
    ({ from: this.from, to: this.to } = view.viewport);
    const enter = ({ node }) => {
      if (node.name in INLINE_TAGS) return this.#inline(node);
      return node.name.includes("Heading") ? this.#heading(node) : this[node.name]?.(node);
    };
    const tree = syntaxTree(view.state);
    tree.iterate({ from: this.from, to: this.to, enter });
    // Until the parser has come this far in a long text, links are at least kept from showing their ids.
    const unread = Math.max(tree.length, this.from);
    for (const { 0: link, index } of this.doc.sliceString(unread, Math.max(unread, this.to)).matchAll(EVERY_LINK)) {
      this.ItemLink({ from: unread + index, to: unread + index + link.length });
    }
  }

  ItemLink({ from, to }) {
    const link = this.doc.sliceString(from, to);
    const isInside = (position) => position > from && position < to;
    const isOpen = this.selection && isInside(this.selection.from) && isInside(this.selection.to);
    if (!isOpen) return this.#atom(from, to, new Pill(link, this.state.field(targets).get(link)));
    const { address } = partsOf(link);
    this.#mark(from, to, { class: "md-link" });
    if (address) this.#atom(from + address.index, from + address.index + address[0].length);
  }

  Image({ from, to }) {
    const found = this.doc.sliceString(from, to).match(OWN_PICTURE);
    if (found) this.#atom(from, to, new Picture(found[2], found[1]));
    return !found;
  }

  Link(node) {
    const [[opening, closing], url] = [node.getChildren("LinkMark"), node.getChild("URL")];
    if (!url || closing.to === node.to || opening.to === closing.from) return;
    this.#address(opening.to, closing.from, node.getChildren("URL").at(-1));
    const isShown = this.#touches(node);
    this.#syntax(node.from, opening.to, isShown);
    this.#syntax(closing.from, node.to, isShown);
  }

  URL(node) {
    if (!["Link", "Image"].includes(node.parent.name)) this.#address(node.from, node.to, node);
  }

  Escape(node) {
    this.#syntax(node.from, node.from + 1, this.#touches(node));
  }

  ListMark(mark) {
    const line = this.doc.lineAt(mark.from);
    const before = line.text.slice(0, mark.from - line.from);
    if (this.doc.sliceString(mark.to, mark.to + 1) !== " " || /[^\s>]/.test(before)) return;
    const from = line.from + before.match(/^(?:\s*> ?)*/)[0].length;
    const box = mark.parent.getChild("Task")?.getChild("TaskMarker");
    let depth = 0;
    for (let node = mark; node; node = node.parent) depth += node.name === "ListItem";
    this.#line(line, "md-item", { style: `--depth:${depth}` });
    if (box && box.to < line.to) {
      const isDone = this.doc.sliceString(box.from, box.to) !== "[ ]";
      this.#atom(from, box.to + 1, new Box(isDone));
      if (isDone) this.#mark(box.to + 1, line.to, { class: "md-done" });
    } else if (mark.parent.parent.name === "BulletList") {
      this.#atom(from, mark.to + 1, new Shape("md-marker md-bullet"));
    } else {
      if (from < mark.from) this.#atom(from, mark.from);
      this.#mark(mark.from, mark.to + 1, { class: "md-marker" });
    }
  }

  Blockquote(node) {
    this.#lines(node, "md-quote");
  }

  QuoteMark({ from, to }) {
    this.#syntax(from, to + (this.doc.sliceString(to, to + 1) === " "), this.#touches(this.doc.lineAt(from)));
  }

  FencedCode(node) {
    this.#lines(node, "md-code");
    for (const { from } of node.getChildren("CodeMark")) this.#syntax(from, this.doc.lineAt(from).to, true);
  }

  CodeBlock(node) {
    this.#lines(node, "md-code");
  }

  Table(node) {
    this.#lines(node, "md-table");
  }

  TableDelimiter({ from, to }) {
    this.#syntax(from, to, true);
  }

  HorizontalRule(node) {
    if (this.#touches(node)) this.#syntax(node.from, node.to, true);
    else this.ranges.push(Decoration.replace({ widget: new Shape("md-rule") }).range(node.from, node.to));
  }

  #heading(node) {
    const [line, mark] = [this.doc.lineAt(node.from), node.getChild("HeaderMark")];
    const isUnderlined = node.name.startsWith("Setext");
    // One dash below a line is the start of a list, and a lone # that of a tag.
    if (isUnderlined ? mark.to - mark.from < 2 : mark.to === line.to) return;
    this.#line(line, `md-heading md-h${node.name.at(-1)}`);
    this.#syntax(mark.from, mark.to + !isUnderlined, isUnderlined || this.#touches(line));
  }

  #inline(node) {
    this.#mark(node.from, node.to, { tagName: INLINE_TAGS[node.name] });
    for (const { from, to } of [node.firstChild, node.lastChild]) this.#syntax(from, to, this.#touches(node));
  }

  #address(from, to, url) {
    const address = this.doc.sliceString(url.from, url.to);
    const attributes = WEB_ADDRESS.test(address) ? { "data-address": address, title: "Ctrl+click to open" } : {};
    this.#mark(from, to, { class: "md-link", attributes });
  }

  #touches({ from, to }) {
    return Boolean(this.selection) && this.selection.from <= to && this.selection.to >= from;
  }

  #syntax(from, to, isShown) {
    // CodeMirror lets no plugin hide a line break.
    if (isShown || to > this.doc.lineAt(from).to) this.#mark(from, to, { class: "md-syntax" });
    else this.ranges.push(HIDDEN.range(from, to));
  }

  #mark(from, to, spec) {
    if (from < to) this.ranges.push(Decoration.mark(spec).range(from, to));
  }

  #atom(from, to, widget) {
    const range = Decoration.replace({ widget }).range(from, to);
    this.ranges.push(range);
    this.atoms.push(range);
  }

  #line({ from }, className, attributes) {
    this.ranges.push(Decoration.line({ class: className, attributes }).range(from));
  }

  #lines({ from, to }, className) {
    const [first, last] = [Math.max(from, this.from), Math.min(to, this.to)].map((at) => this.doc.lineAt(at).number);
    for (let number = first; number <= last; number++) this.#line(this.doc.line(number), className);
  }
}

class Preview {
  constructor(view) {
    this.update({ view });
  }

  update({ view, changes, viewportMoved = true }) {
    const { doc } = view.state;
    // While the parser catches up with a key, what was drawn stays, so that a long text does not flicker.
    if (!viewportMoved && syntaxTree(view.state).length < view.viewport.to) {
      const moved = (set) => set.map(changes).update({ filter: (from, to) => to <= doc.lineAt(from).to });
      return Object.assign(this, { decorations: moved(this.decorations), atoms: moved(this.atoms) });
    }
    const { ranges, atoms } = new Drawing(view);
    Object.assign(this, { decorations: Decoration.set(ranges, true), atoms: Decoration.set(atoms, true) });
  }
}

function openAddress({ target, ctrlKey, metaKey }) {
  const address = (ctrlKey || metaKey) && target.closest("[data-address]")?.dataset.address;
  if (address) open(address, "_blank", "noreferrer");
  return Boolean(address);
}

export const livePreview = ViewPlugin.fromClass(Preview, {
  decorations: ({ decorations }) => decorations,
  provide: (plugin) => EditorView.atomicRanges.of((view) => view.plugin(plugin)?.atoms ?? Decoration.none),
  eventHandlers: { mousedown: openAddress },
});
