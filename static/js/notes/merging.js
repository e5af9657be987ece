// Writes a merge into a field, and leaves the cursor and the scroll where the user had them.

/** `stretches` are [mark, text] pairs that lead from the field's text to the merged one. */
export function takeIn(field, stretches) {
  const { selectionStart, selectionEnd, selectionDirection, scrollTop } = field;
  const selection = [selectionStart, selectionEnd].map((offset) => moved(offset, stretches));
  field.value = mergedText(stretches);
  field.setSelectionRange(...selection, selectionDirection);
  field.scrollTop = scrollTop;
}

export const mergedText = (stretches) => stretches.map(([mark, text]) => (mark === "removed" ? "" : text)).join("");

/** What is added right at the cursor comes after it, so that typing carries on in its own line. */
function moved(offset, stretches) {
  let [left, place] = [offset, 0];
  for (const [mark, text] of stretches) {
    if (!left) break;
    const length = mark === "added" ? text.length : Math.min(text.length, left);
    if (mark !== "added") left -= length;
    if (mark !== "removed") place += length;
  }
  return place;
}
