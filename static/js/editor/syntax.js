// The Markdown that Nexus renders: CommonMark, tables, boxes, struck and marked words, and links to items.
import { GFM, Language, commonmarkLanguage, syntaxTree } from "../../vendor/codemirror-6/codemirror.min.js";

// These two follow nexus_site/lib/markdown/links.py.
const LINK = /^\[\[(?! *[\]|]|\[[^[\]\n]*\]\]\])(?:[^[\]\n]|\[[^[\]\n]{0,500}\]){1,1200}\]\]/;
const ADDRESS = /\^([a-z]{1,40}):[\w-]{1,128}(?:@[^\s|\\\]]+)?(?= *(?:\\?\||\]\]))/;
const LONGEST_LINK = 2000;
const MARKED = { resolve: "Marked", mark: "MarkedMark" };

export const EVERY_LINK = new RegExp(LINK.source.slice(1), "g");
export const INLINE_TAGS = { Emphasis: "em", StrongEmphasis: "strong", Strikethrough: "del", Marked: "mark", InlineCode: "code" };

const itemLinks = {
  name: "ItemLink",
  before: "Link",
  parse(context, next, at) {
    const found = context.slice(at, at + 2) === "[[" && context.slice(at, at + LONGEST_LINK).match(LINK);
    return found ? context.addElement(context.elt("ItemLink", at, at + found[0].length)) : -1;
  },
};

const markedWords = {
  name: "Marked",
  after: "Emphasis",
  parse(context, next, at) {
    if (context.slice(at, at + 2) !== "==") return -1;
    const [before, after] = [context.slice(at - 1, at), context.slice(at + 2, at + 3)];
    return context.addDelimiter(MARKED, at, at + 2, /\S/.test(after), /\S/.test(before));
  },
};

const ours = { defineNodes: ["ItemLink", "Marked", "MarkedMark"], parseInline: [itemLinks, markedWords] };

export const markdown = new Language(commonmarkLanguage.data, commonmarkLanguage.parser.configure([GFM, ours]), [], "markdown");

/** The innermost node around a position that has one of the names. `side` is -1 to count one that ends there. */
export function nodeAt(state, position, names, side = -1) {
  let node = syntaxTree(state).resolveInner(position, side);
  while (node && !names.includes(node.name)) node = node.parent;
  return node;
}

export const isInCode = (state, position) => Boolean(nodeAt(state, position, ["FencedCode", "CodeBlock", "InlineCode"]));

/** The parts of `[[Title^type:id|shown]]`. `address` is the match of the id, if there is one. */
export function partsOf(link) {
  const address = link.match(ADDRESS);
  const [title, ...rest] = link.replace(ADDRESS, "").slice(2, -2).split("|");
  return { title: title.replace(/\\$/, "").trim(), shown: rest.join("|").trim(), address };
}
