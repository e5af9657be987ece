// Shows how far a form's file has been sent, and refuses one that is too large before sending it.

export default function upload(form, signal) {
  const on = (name, listener) => form.addEventListener(name, listener, { signal });
  const progress = () => form.querySelector("progress");

  on("change", ({ target }) => {
    if (!target.dataset.maxBytes) return;
    const [file] = target.files;
    const limit = Number((/\.(zip|mbox|gz)$/i.test(file?.name) && target.dataset.maxZipBytes) || target.dataset.maxBytes);
    const inWords = limit < 2 ** 30 ? `${limit / 2 ** 20} MB` : `${limit / 2 ** 30} GB`;
    target.setCustomValidity(file?.size > limit ? `This file is over the limit of ${inWords}.` : "");
    target.reportValidity();
  });
  on("htmx:xhr:progress", ({ detail: { loaded, total } }) => {
    Object.assign(progress(), { hidden: false, value: total ? loaded / total : 0 });
  });
  on("htmx:afterRequest", () => (progress().hidden = true));
}
