// Copies the text that links a note to a discussion, a series or a patch. Asking for it makes the link.
import { post } from "../mail/posting.js";
import { toast } from "../toasts.js";

async function linkText({ dataset }) {
  const response = await post(dataset.url, { about: dataset.about });
  return (await response.json()).text;
}

// Browsers offer the clipboard API only over HTTPS and on localhost.
function copyBySelecting(text) {
  const box = Object.assign(document.createElement("textarea"), { value: text, className: "visually-hidden" });
  const focused = document.activeElement;
  document.body.append(box);
  box.select();
  document.execCommand("copy");
  box.remove();
  focused?.focus({ preventScroll: true });
}

export default function mailLink(button, signal) {
  button.addEventListener("click", async () => {
    const text = linkText(button);
    try {
      // Safari lets a page write only during the click, so it is given a promise.
      const blob = () => text.then((words) => new Blob([words], { type: "text/plain" }));
      if (navigator.clipboard) await navigator.clipboard.write([new ClipboardItem({ "text/plain": blob() })]);
      else copyBySelecting(await text);
      toast({ message: "Link copied. Paste it into any note or task" });
    } catch {
      const message = await text.then((words) => `Copy this link: ${words}`, () => "The link could not be made.");
      toast({ message, isError: true });
    }
  }, { signal });
}
