// The "2 waiting" button, and the list that it opens.
import { toasts } from "../toasts.js";
import { markWaiting } from "./queue-marks.js";
import { isSignedOut, sendQueue } from "./queue-sending.js";
import { entries, outboxViews, remove, setRefusal } from "./queue-store.js";

const dialog = document.getElementById("waiting");
const list = dialog.querySelector("ul");
const copyOf = (name) => dialog.querySelector(`template[data-${name}]`).content.firstElementChild.cloneNode(true);
const opener = copyOf("opener");
let drawn;

const ofEntry = (entry) => ({
  key: entry.id,
  verb: entry.verb ?? (entry.isTick ? "Complete" : "Add"),
  text: entry.label,
  refusal: entry.refusal,
  retry: entry.refusal && (() => setRefusal(entry, "").then(sendQueue)),
  discard: () => remove(entry).then(() => htmx.trigger(document.body, "nexus:refresh")),
});

function rowFor({ verb, text, refusal, retry, open, discard }) {
  const row = copyOf("row");
  const part = (name) => row.querySelector(`[data-${name}]`);
  part("verb").textContent = verb;
  part("text").textContent = text;
  Object.assign(part("refusal"), { textContent: refusal ?? "", hidden: !refusal });
  Object.assign(part("retry"), { onclick: retry || null, hidden: !retry });
  Object.assign(part("reopen"), { onclick: open, hidden: !open });
  part("discard").ariaLabel = `Discard ${text}`;
  part("discard").onclick = () => confirm(`Discard “${text}”? It will not be sent.`) && discard();
  return row;
}

function draw() {
  markWaiting();
  const items = [...entries.map(ofEntry), ...outboxViews.flatMap((each) => each.rows())];
  const refused = items.filter(({ refusal }) => refusal).length;
  // Drawing the same again would cost the focus, and be read out.
  const state = JSON.stringify([items, isSignedOut, dialog.open]);
  if (state === drawn) return;
  drawn = state;

  const counts = [[items.length - refused, "waiting"], [refused, "not saved"]].filter(([count]) => count);
  const words = counts.map((pair) => pair.join(" ")).join(", ");
  opener.querySelector("span").textContent = isSignedOut ? `${words}: sign in` : words;
  opener.classList.toggle("danger", refused > 0);
  dialog.querySelector("[data-signed-out]").hidden = !isSignedOut;
  list.replaceChildren(...(dialog.open ? items.map(rowFor) : []));
  if (!items.length) {
    dialog.close();
    opener.remove();
  } else if (!opener.isConnected) toasts.append(opener);
  if (dialog.open && !dialog.contains(document.activeElement)) dialog.querySelector("button").focus();
}

opener.addEventListener("click", () => {
  dialog.showModal();
  draw();
});
dialog.addEventListener("close", draw);
dialog.addEventListener("click", ({ target }) => {
  if (target === dialog || target.closest("[data-reopen]")) dialog.close();
});
document.addEventListener("nexus:waiting", draw);
document.addEventListener("htmx:afterSettle", markWaiting);
draw();
