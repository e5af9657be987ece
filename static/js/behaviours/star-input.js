// The stars follow their slider at once, before the rating is saved.
export default function starInput(element, signal) {
  element.addEventListener("input", ({ target }) => {
    element.querySelector(".stars").dataset.vars = `--rating:${target.value}`;
  }, { signal });
}
