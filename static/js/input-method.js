// The keys that choose and confirm a word in an input method reach no key handler of any page.
// Safari ends the composition before that Enter's keydown, so only the key code gives it away.
const COMPOSING = 229;

addEventListener("keydown", (event) => {
  if (event.isComposing || event.keyCode === COMPOSING) event.stopImmediatePropagation();
}, { capture: true });
