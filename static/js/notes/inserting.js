// Files that are picked, dropped or pasted in the editor go into the text at the cursor, and onto the note.
import { Place, fill } from "../editor/field.js";
import { takeDropped, takePasted, takePicked } from "../files/taking.js";
import { upload } from "../files/uploading.js";
import { panel } from "../regions.js";
import { toasts } from "../toasts.js";
import { release } from "./outbox.js";

export function insertFiles(editor) {
  const { form, signal } = editor;
  const aboutNote = () => `?type=NOTE&id=${editor.draft.state.id}`;

  // An upload can outlast its editor. The draft then holds the latest text, and still saves it.
  async function insertLate(place, markdown) {
    const { draft } = editor;
    if (draft.status === "discarded") return;
    const values = draft.state.values ?? editor.values();
    fill(place.field, values.body);
    place.insert(markdown);
    draft.change({ ...values, body: place.field.value });
    await release(draft);
  }

  function take(files, source) {
    const place = new Place(form.elements.body, signal);
    // A new note may not exist until it holds the file's Markdown, so its files are attached after that.
    const { isNew } = editor.draft.state;
    async function onSaved(file) {
      if (!file) return;
      if (signal.aborted) await insertLate(place, file.markdown);
      else place.insert(file.markdown);
      if (!isNew) return;
      if (!signal.aborted) await editor.flush();
      if (editor.draft.state.isNew) return;
      const request = { source: toasts, values: { file: file.id }, swap: "none" };
      await htmx.ajax("POST", form.dataset.pickUrl + aboutNote(), request).catch(() => {});
    }
    for (const file of files) upload(file, { url: form.dataset.uploadUrl + (isNew ? "" : aboutNote()), source, onSaved });
  }

  form.addEventListener("nexus:files", (event) => {
    event.preventDefault();
    take(event.detail);
  }, { signal });
  takePicked(form, take, signal);
  takeDropped(() => panel, take, signal);
  panel.addEventListener("paste", (event) => takePasted(event, take), { signal });
}
