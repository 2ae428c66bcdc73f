// What is typed or chosen in a form with `hx-post` outlasts swaps and Esc, until it is saved or cancelled.
// A form is known again by its address and its hidden values. Those named `was…` say what the curator saw.
// Drafts are private and go into no storage, so the browser asks before a page with typed text is left.
const drafts = (() => {
  const FIELDS = "textarea, select, input:not([type=hidden], [type=file], [type=password], [form=bulk], [name=all])";
  const kept = new Map();

  const isDrafted = (field) => field.matches(FIELDS) && field.form?.matches("[hx-post]");
  const fieldKey = ({ type, id, name, value }) =>
    ({ checkbox: `${name}=${value}`, radio: name })[type] ?? (id || name);

  function formKey(form) {
    const subject = [...form.querySelectorAll("[type=hidden]:not([name^=was])")].map(({ value }) => value);
    return JSON.stringify([form.getAttribute("hx-post"), form.closest("[hx-vals]")?.getAttribute("hx-vals"), subject]);
  }

  function note(field) {
    if (!isDrafted(field)) return;
    const key = formKey(field.form);
    if (!kept.has(key)) kept.set(key, new Map());
    const { value, checked, defaultValue, form } = field;
    if (value === defaultValue && isField(field)) kept.get(key).delete(fieldKey(field));
    else kept.get(key).set(fieldKey(field), { value, checked, field, was: form.elements.was?.value });
  }

  // A line in a closed dialog was given up. A longer text is worth a question even then.
  function isWorthKeeping({ field, value }) {
    if (!value.trim() || field.closest("form")?.matches("[hx-sync$=replace]")) return false;
    if (field.matches("textarea")) return true;
    return isField(field) && field.matches("input:not(.picker *)") && field.checkVisibility();
  }

  window.addEventListener("beforeunload", (event) => {
    if ([...kept.values()].some((ofForm) => [...ofForm.values()].some(isWorthKeeping))) event.preventDefault();
  });

  function restore(field, draft) {
    if (field.type === "radio" && field.value !== draft.value) return;
    draft.field = field;
    if (field.value === draft.value && field.checked === draft.checked) return;
    Object.assign(field, { value: draft.value, checked: draft.checked });
    if (draft.was && field.form.elements.was) field.form.elements.was.value = draft.was;
    field.closest("details")?.setAttribute("open", "");
    for (const name of ["input", "change"]) field.dispatchEvent(new Event(name, { bubbles: true }));
  }

  // Gives a function that forgets the drafts as they are at this moment, but none that are typed later.
  function taken(form) {
    const ofForm = kept.get(formKey(form)) ?? new Map();
    const keys = [...form.querySelectorAll(FIELDS)].filter((field) => !field.closest(".picker")).map(fieldKey);
    const sent = keys.map((key) => [key, ofForm.get(key)]);
    return () => sent.forEach(([key, draft]) => ofForm.get(key) === draft && ofForm.delete(key));
  }

  let caret;
  document.addEventListener("input", ({ target, isTrusted }) => {
    if (isTrusted) caret = { id: target.id, at: target.selectionEnd };
    note(target);
  }, true);
  document.addEventListener("click", ({ target }) => {
    const form = target.closest("[data-close], [type=reset]")?.form;
    if (form) kept.delete(formKey(form));
  }, true);

  htmx.onLoad((part) => {
    if (!kept.size) return;
    for (const field of [...part.querySelectorAll(FIELDS)].filter(isDrafted)) {
      const draft = kept.get(formKey(field.form))?.get(fieldKey(field));
      if (!draft) continue;
      restore(field, draft);
      if (!field.id || field.id !== caret?.id || caret.at == null) continue;
      if (document.activeElement === document.body) field.focus({ preventScroll: true });
      field.setSelectionRange(caret.at, caret.at);
    }
  });

  return { note, taken };
})();
