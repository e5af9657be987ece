// Tells the server which note pasted links came from, since `[[Title]]` may mean a renamed item there.
// Only the note's id and the text's length are stored.
const LAST_COPY = "nexus.copied";

const lengthOf = (text) => text.replaceAll("\r\n", "\n").length;

export function followCopiedLinks(editor) {
  const { form } = editor;
  const on = (type, listener) => form.addEventListener(type, listener, { signal: editor.signal });

  function remember({ clipboardData }) {
    // The editor has filled the clipboard by now. A textarea leaves that to the browser.
    const text = clipboardData.getData("text/plain") || String(getSelection());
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
