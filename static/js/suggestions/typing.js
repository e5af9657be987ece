// The link that is being typed in a Markdown field, and how a choice takes its place.
const UNFINISHED = /\[\[((?:[^[\]|\n]|\[[^[\]|\n]*\]){0,200})$/;
const REST_OF_LINK = /^(?:[^[\]\n]|\[[^[\]\n]*\])*\]\]/;
const FENCE = /^[ \t>]*(```|~~~)/gm;

const isOdd = (matches) => matches?.length % 2 === 1;

/** Where its brackets start and what follows them up to the caret. Null in code. */
export function unfinishedLink({ value, selectionStart, selectionEnd }) {
  const before = value.slice(0, selectionStart);
  const line = before.slice(before.lastIndexOf("\n") + 1);
  const found = selectionStart === selectionEnd && line.match(UNFINISHED);
  if (!found || isOdd(before.match(FENCE)) || isOdd(line.slice(0, found.index).match(/`+/g))) return null;
  return { start: selectionStart - found[0].length, query: found[1] };
}

export function finishLink(field, start, text) {
  const rest = field.value.slice(field.selectionEnd).match(REST_OF_LINK)?.[0] ?? "";
  field.setSelectionRange(start, field.selectionEnd + rest.length);
  // Unlike setRangeText, this leaves Ctrl+Z working.
  document.execCommand("insertText", false, text);
}
