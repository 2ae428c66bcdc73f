// The editor's fields that follow a move, and the import's file.
(() => {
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

  // A file that is too large isn't sent at all.
  document.querySelector("#import [type=file]")?.addEventListener("change", ({ target }) => {
    document.getElementById("preview").replaceChildren();
    target.setCustomValidity(target.files[0]?.size > target.dataset.most ? target.dataset.tooLarge : "");
    target.reportValidity();
  });
})();
