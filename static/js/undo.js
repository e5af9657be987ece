// Z walks back through recent actions, and Shift+Z forward. The server finds them in its log.
import { entries, remove, user } from "./offline/queue-store.js";
import { isShortcut } from "./shortcuts.js";
import { toast } from "./toasts.js";

const source = document.getElementById("undo-sender");
// The actions that this tab has been told cannot be taken back.
const PASSED = `nexus-undo-passed.${user}`;
const MOST_PASSED = 300;
const passed = () => sessionStorage.getItem(PASSED) ?? "";
let turn = Promise.resolve();

async function step(isRedo) {
  // The latest action may still be on its way, and the one before it must not go in its place.
  while (document.body.hasAttribute("data-busy")) await new Promise((resolve) => setTimeout(resolve, 50));
  const waiting = entries.findLast(({ refusal }) => !refusal);
  if (waiting && !isRedo) {
    await remove(waiting);
    htmx.trigger(document.body, "nexus:refresh");
    return toast({ message: `Undone: the waiting change to “${waiting.label}”` });
  }
  await htmx.ajax("POST", source.dataset[isRedo ? "redo" : "undo"], { source, values: { passed: passed() }, swap: "none" });
}

source.addEventListener("nexus:undo-passed", ({ detail }) => {
  sessionStorage.setItem(PASSED, [...passed().split(" "), ...detail.ids].slice(-MOST_PASSED).join(" "));
});

document.addEventListener("keydown", (event) => {
  if (event.key?.toLowerCase() !== "z" || !isShortcut(event)) return;
  event.preventDefault();
  turn = turn.then(() => step(event.shiftKey)).catch(() => {});
});
