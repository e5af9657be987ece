// Shows the service worker's copies: says how old they are, and replaces them once Nexus answers again.
import { asTyped } from "./as-typed.js";
import { hideAge, showAge } from "./banner.js";
import { main, open, panel } from "../regions.js";

// When each region was last known to be current.
const currentAt = new Map([[main, Date.now()]]);
let showsCopy = false;
// What this device has added that the copy in the main region lacks.
let added = [];

function showBanner() {
  const shown = [...currentAt].filter(([region]) => region.firstElementChild);
  showAge(Math.min(...shown.map(([, at]) => at)), added);
}

/** One copy serves every day of its week, and may have been made on an earlier one. */
function moveToDay(address, today) {
  const strip = main.querySelector("#week-strip");
  if (strip) strip.dataset.day = address.match(/\d{4}-\d\d-\d\d/)?.[0] ?? today;
  const days = [...main.querySelectorAll(".time-grid__day")].map(({ dataset }) => dataset.date);
  for (const selector of [".time-grid__day", ".time-grid__date", "#week-strip [data-tense]"]) {
    main.querySelectorAll(selector).forEach(({ dataset }, place) => {
      dataset.tense = days[place] === today ? "today" : days[place] < today ? "past" : "future";
    });
  }
}

/** The note was saved from this device after its copy was made. This runs before the editor starts. */
function showAsSaved({ base, values }) {
  const form = panel.querySelector(".note-form");
  if (!form) return panel.querySelector(".note").append(asTyped(values));
  form.dataset.base = base;
  for (const field of form.elements) {
    if (!(field.name in values)) continue;
    if (field.type === "radio") field.defaultChecked = field.value === values[field.name];
    else field.defaultValue = values[field.name];
  }
}

document.addEventListener("htmx:afterSwap", ({ target, detail }) => {
  if (target !== detail.target) return;
  const copy = JSON.parse(detail.xhr?.getResponseHeader("Nexus-Copy") ?? null);
  if ([main, panel].includes(target)) currentAt.set(target, copy?.at ?? Date.now());
  if (target === main) added = copy?.added ?? [];
  if (!copy) return;
  showsCopy = true;
  if (target === main) moveToDay(detail.xhr.responseURL, copy.today);
  if (copy.note) showAsSaved(copy.note);
  showBanner();
});

document.addEventListener("nexus:poll", ({ detail: { answer } }) => {
  if (!answer) return showBanner();
  hideAge();
  for (const region of currentAt.keys()) currentAt.set(region, Date.now());
  if (showsCopy) htmx.trigger(document.body, "nexus:refresh", { skipsPoll: true });
  showsCopy = false;
});
addEventListener("offline", showBanner);

async function fillShell({ url, fromCopy: panelUrl }) {
  await open("main", url, { inPlace: true });
  if (panelUrl) await open("panel", panelUrl, { inPlace: true });
}

if ("fromCopy" in main.dataset) fillShell(main.dataset);
