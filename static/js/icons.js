// An icon that points into another file costs Chromium a load and an event each time that it is
// drawn. So the page takes in a copy of the sprite, and what is swapped in points at that.
const sprite = document.querySelector("use")?.getAttribute("href").split("#")[0];
const PREFIX = "icon-";
let hasCopy = false;

export const withLocalIcons = (html) => (hasCopy ? html.replaceAll(`<use href="${sprite}#`, `<use href="#${PREFIX}`) : html);

async function copySprite() {
  const text = await (await fetch(sprite)).text();
  const holder = Object.assign(document.createElement("div"), { hidden: true, innerHTML: text });
  for (const symbol of holder.querySelectorAll("symbol")) symbol.id = PREFIX + symbol.id;
  hasCopy = Boolean(holder.querySelector("symbol"));
  if (hasCopy) document.body.append(holder);
}

// Without the copy, icons point into the file as they came.
if (sprite) copySprite().catch(() => {});
