// The editor's fields that follow a move, and the import's progress.
(() => {
  const POLL_MS = 400;

  // A field that the curator hasn't touched takes its new value, and still counts as untouched.
  document.addEventListener("htmx:afterSwap", ({ target }) => {
    if (target.id === "dialog-body") target.querySelector("[autofocus]")?.focus();
    if (target.id !== "outlook") return;
    const { elements } = target.closest("form");
    for (const { dataset, value } of target.querySelectorAll("data")) {
      const [field, was] = [elements[dataset.field], elements[`was_${dataset.field}`]];
      if (field.value !== was.value || field.value === value) continue;
      field.value = was.value = value;
      if (field === document.activeElement) field.select();
    }
  });

  const form = document.getElementById("import");
  if (!form) return;
  const [meter, preview] = ["meter", "preview"].map((id) => document.getElementById(id));
  const bar = meter.querySelector("progress");
  let poller;

  async function poll() {
    const response = await fetch(form.dataset.progress).catch(() => null);
    const percent = response?.ok && Number(await response.text());
    if (percent) bar.value = percent;
  }

  form.elements.file.addEventListener("change", ({ target }) => {
    preview.replaceChildren();
    target.setCustomValidity(target.files[0]?.size > target.dataset.most ? target.dataset.tooLarge : "");
    target.reportValidity();
  });
  form.addEventListener("htmx:beforeRequest", () => {
    bar.removeAttribute("value");
    [meter.hidden, preview.inert] = [false, true];
    poller = setInterval(poll, POLL_MS);
  });
  form.addEventListener("htmx:afterRequest", () => {
    clearInterval(poller);
    [meter.hidden, preview.inert] = [true, false];
  });
})();
