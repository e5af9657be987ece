// Files that are pasted or dropped into an editor go into its text.
import { EditorView } from "../../vendor/codemirror-6/codemirror.min.js";
import { takePasted } from "../files/taking.js";
import { upload } from "../files/uploading.js";
import { Place } from "./field.js";

/** A form that has its own way with files cancels "nexus:files". */
export function takingFiles(field, signal) {
  function take(files) {
    if (!field.dispatchEvent(new CustomEvent("nexus:files", { detail: files, bubbles: true, cancelable: true }))) return;
    const place = new Place(field, signal);
    // Where the item's files are listed beside the field, these join them.
    const url = field.closest("#panel")?.querySelector("[data-upload-url]")?.dataset.uploadUrl ?? field.dataset.filesUrl;
    for (const file of files) upload(file, { url, onSaved: (saved) => saved && !signal.aborted && place.insert(saved.markdown) });
  }

  const hasFiles = ({ dataTransfer }) => dataTransfer?.types.includes("Files");
  return EditorView.domEventHandlers({
    paste(event) {
      takePasted(event, take);
      return event.defaultPrevented;
    },
    dragover: hasFiles,
    drop(event, view) {
      if (!hasFiles(event)) return false;
      view.dispatch({ selection: { anchor: view.posAtCoords(event, false) } });
      view.focus();
      take([...event.dataTransfer.files]);
      return true;
    },
  });
}
