// Comforts for a guest's pages, which all work without them.
const DRAFT = "nexus-guest-draft:";
const STEPS = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -7, ArrowDown: 7 };

/** The month is one stop for Tab, and the arrow keys go from free day to free day. */
function walkDays(table) {
  const cells = [...table.querySelectorAll("td")];
  for (const link of table.querySelectorAll("a:not([aria-current])")) link.tabIndex = -1;
  table.addEventListener("keydown", (event) => {
    const step = STEPS[event.key];
    if (!step || event.altKey || event.metaKey) return;
    event.preventDefault();
    let index = cells.indexOf(event.target.closest("td")) + step;
    while (cells[index] && !cells[index].querySelector("a")) index += step;
    cells[index]?.querySelector("a").focus();
  });
}

/** What was typed outlasts a look at other times, in this tab only. */
function keepDraft(form) {
  const key = DRAFT + location.pathname;
  const names = [...form.querySelectorAll("textarea, input:not([type=hidden])")].map(({ name }) => name);
  const draft = JSON.parse(sessionStorage.getItem(key)) ?? {};
  for (const name of names) form.elements[name].value ||= draft[name] ?? "";
  form.addEventListener("input", () => {
    sessionStorage.setItem(key, JSON.stringify(Object.fromEntries(names.map((name) => [name, form.elements[name].value]))));
  });
}

function dropDrafts() {
  for (const key of Object.keys(sessionStorage)) if (key.startsWith(DRAFT)) sessionStorage.removeItem(key);
}

function offerCopy(button) {
  button.hidden = false;
  button.addEventListener("click", async () => {
    const input = document.getElementById(button.dataset.copy);
    input.select();
    // Browsers offer the clipboard API only over HTTPS and on localhost.
    if (navigator.clipboard) await navigator.clipboard.writeText(input.value);
    else document.execCommand("copy");
    button.textContent = "Copied";
  });
}

function sendOnce(form) {
  let sentAt = -Infinity;
  form.addEventListener("submit", (event) => {
    if (event.timeStamp - sentAt < 3000) event.preventDefault();
    else sentAt = event.timeStamp;
  });
}

document.querySelectorAll(".book__month table").forEach(walkDays);
document.querySelectorAll("[data-copy]").forEach(offerCopy);
document.querySelectorAll("form[method=post]").forEach(sendOnce);
// These come last, since a browser that blocks storage throws.
document.querySelectorAll("[data-draft]").forEach(keepDraft);
document.querySelectorAll("[data-ends-draft]").forEach(dropDrafts);
