// Enter continues a Markdown list, and ends it on an empty item.
const ITEM = /^([ \t]*(?:> ?)*)(?:([-+*])|(\d{1,9})([.)]))[ \t]+(\[[ xX]\][ \t]+)?/;
const FENCE = /^[ \t]*(```|~~~)/gm;

export function continueList(event) {
  const { target: field, key, shiftKey, ctrlKey, metaKey, altKey } = event;
  if (key !== "Enter" || shiftKey || ctrlKey || metaKey || altKey) return;
  if (event.defaultPrevented || !field.matches("textarea")) return;

  const before = field.value.slice(0, field.selectionStart);
  const line = before.slice(before.lastIndexOf("\n") + 1);
  const item = line.match(ITEM);
  const isInCode = (before.match(FENCE) ?? []).length % 2 === 1;
  if (!item || isInCode) return;

  event.preventDefault();
  const [marker, indent, bullet, number, stop, box] = item;
  const isEmpty = line === marker && /^(\n|$)/.test(field.value.slice(field.selectionEnd));
  if (isEmpty) field.selectionStart -= line.length;
  const next = `${indent}${bullet ?? Number(number) + 1 + stop} ${box ? "[ ] " : ""}`;
  // Unlike setRangeText, this can be undone with Ctrl+Z.
  document.execCommand("insertText", false, isEmpty ? "\n" : `\n${next}`);
}
