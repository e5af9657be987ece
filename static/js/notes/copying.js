// Tells the server which note pasted links came from, since `[[Title]]` may mean a renamed item there.
// Only the note's id and the text's length are stored.
const LAST_COPY = "nexus.copied";

const lengthOf = (text) => text.replaceAll("\r\n", "\n").length;

export function followCopiedLinks(editor) {
  const { body } = editor.form.elements;
  const on = (type, listener) => body.addEventListener(type, listener, { signal: editor.signal });

  function remember() {
    const text = body.value.slice(body.selectionStart, body.selectionEnd);
    if (text.includes("[[")) localStorage.setItem(LAST_COPY, `${editor.draft.state.id} ${lengthOf(text)}`);
  }

  on("copy", remember);
  on("cut", remember);
  on("paste", ({ clipboardData }) => {
    const text = clipboardData.getData("text/plain");
    if (!text.includes("[[")) return;
    const [id, length] = (localStorage.getItem(LAST_COPY) ?? "").split(" ");
    if (Number(length) === lengthOf(text)) editor.draft.state.copiedFrom = id;
  });
}
