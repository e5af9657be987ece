// Writes a merge into a field, and leaves the cursor and the scroll where the user had them.
import { change, selectionOf } from "../editor/field.js";

/** `stretches` are [mark, text] pairs that lead from the field's text to the merged one. */
export function takeIn(field, stretches) {
  const changes = [];
  let from = 0;
  for (const [mark, text] of stretches) {
    if (mark === "added") changes.push({ from, insert: text });
    else if (mark === "removed") changes.push({ from, to: from + text.length });
    if (mark !== "added") from += text.length;
  }
  const { anchor, head } = selectionOf(field);
  const selection = { anchor: moved(anchor, stretches), head: moved(head, stretches) };
  // The server compares a title or tags as it has tidied them, so its places may not be the field's.
  const was = stretches.map(([mark, text]) => (mark === "added" ? "" : text)).join("");
  const whole = [{ from: 0, to: field.value.length, insert: mergedText(stretches) }];
  change(field, was === field.value ? changes : whole, selection, { isTyped: false });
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
