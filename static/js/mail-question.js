// Asks the server's question, and sends the write again with the answer. Its sender sees one slow request.
import { showBusy } from "./requests.js";

export async function ask(xhr, { verb, path, headers, formData }) {
  const dialog = new DOMParser().parseFromString(xhr.responseText, "text/html").querySelector("dialog");
  document.body.append(dialog);
  dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener("close", resolve));
  dialog.remove();
  if (!dialog.returnValue) return xhr.onabort();

  xhr.open(verb.toUpperCase(), path);
  for (const [name, value] of Object.entries(headers)) if (value !== null) xhr.setRequestHeader(name, value);
  xhr.addEventListener("loadend", showBusy(), { once: true });
  xhr.send(new URLSearchParams([...formData, ["send_mail", dialog.returnValue]]));
}
