// What the curator is told: `feedback.toast` after a change, and `feedback.failure` when a request has failed.
// A refusal that names a field shows beside `[name=field]` until the form is edited. Any other failure shows in
// the open dialog, or as a toast that stays until it is closed or tried again.
const feedback = (() => {
  const TOAST_SECONDS = 12;
  const toasts = document.getElementById("toasts");
  const words = document.body.dataset;

  function box(text, buttonLabel) {
    const made = document.getElementById("toast").content.firstElementChild.cloneNode(true);
    const button = Object.assign(made.querySelector("button"), { hidden: !buttonLabel, textContent: buttonLabel });
    made.firstElementChild.textContent = text;
    return [made, button];
  }

  function toast({ text, url, button: label, remark }) {
    const [made, button] = box([text, remark].filter(Boolean).join(" · "), url && label);
    if (url) {
      button.setAttribute("hx-post", url);
      button.dataset.revert = "";
    }
    toasts.querySelector(".toast:not(.error)")?.remove();
    toasts.append(made);
    htmx.process(made);
    // The toast only hides, so that the key for undo goes on working. What was left out must be read.
    if (!remark) setTimeout(() => (made.hidden = !made.matches(":hover, :focus-within")), TOAST_SECONDS * 1000);
  }

  // `header` gives a header of the answer. A status of 0 means that there was none.
  function refusalOf(status, header, body) {
    const isSentence = header("Content-Type")?.startsWith("text/plain");
    const message = status ? (isSentence ? body : words.failed) : words.offline;
    return { status, message, field: header("Refused-Field"), override: header("Refusal-Override") };
  }

  function beside(field, message) {
    const note = Object.assign(document.createElement("p"), { className: "refusal", role: "alert" });
    Object.assign(note, { id: `refusal-${field.id || field.name}`, textContent: message });
    document.getElementById(note.id)?.remove();
    const holder = field.closest(".field, .picker");
    holder ? holder.append(note) : (field.closest("label") ?? field).after(note);
    field.ariaInvalid = "true";
    field.setAttribute("aria-errormessage", note.id);
    if (!isField(document.activeElement) || document.activeElement.form === field.form) field.focus();
  }

  function clear(form) {
    for (const note of form.querySelectorAll(".refusal, .toast.error")) note.remove();
    for (const field of form.querySelectorAll("[aria-invalid]")) field.ariaInvalid = null;
  }

  // Failures with the same sentence share one box, whose button tries them all again in their order.
  function failure({ status, message, field, override }, { form, picker, again, key }) {
    const named = field && form?.querySelector(`[name="${CSS.escape(field)}"]:not([type=hidden], button)`);
    const place = field && (named ?? picker);
    if (place?.checkVisibility() && !override) return beside(place, message);
    const dialog = document.querySelector("dialog[open]");
    const mayPass = !status || status === 401 || status >= 500;
    let made = [...(dialog ?? toasts).querySelectorAll(".toast.error")].find((other) => other.message === message);
    if (!made) {
      made = box(message, again && (override ? words.anyway : mayPass && words.again))[0];
      Object.assign(made, { message, retries: new Map(), since: Date.now(), role: "alert", className: "toast error" });
      made.querySelector("button").addEventListener("click", () => {
        made.remove();
        for (const retry of made.retries.values()) retry(override);
      });
      const actions = dialog && [...dialog.querySelectorAll(".actions")].pop();
      actions ? actions.before(made) : (dialog ?? toasts).append(made);
    }
    made.retries.set(key, again);
    // A long dialog scrolls, and its buttons would cover the sentence.
    if (dialog) made.scrollIntoView({ block: "center" });
  }

  // Doing the same once more is the second try. A refusal that has had its time to be read goes too.
  function withdraw(key) {
    for (const made of document.querySelectorAll(".toast.error")) {
      const isRead = made.querySelector("button").hidden && Date.now() - made.since > TOAST_SECONDS * 1000;
      made.retries.delete(key);
      if (isRead || !made.retries.size) made.remove();
    }
  }

  for (const name of ["htmx:responseError", "htmx:sendError", "htmx:timeout"]) {
    document.addEventListener(name, ({ detail: { xhr, elt, target, requestConfig } }) => {
      const refusal = refusalOf(xhr.status, (header) => xhr.getResponseHeader(header), xhr.responseText);
      const again = () => htmx.ajax(requestConfig.verb, requestConfig.path, { source: elt, target }).catch(() => {});
      failure(refusal, { form: elt.closest("form"), again, key: requestConfig.path });
    });
  }
  document.addEventListener("htmx:afterRequest", ({ detail: { successful, requestConfig } }) => {
    if (successful && requestConfig) withdraw(requestConfig.path);
  });

  document.addEventListener("input", ({ target }) => target.form && clear(target.form));
  document.addEventListener("click", ({ target }) => {
    const closed = target.closest("[data-dismiss]")?.parentElement;
    if (closed?.matches(".error")) closed.remove();
    else if (closed) closed.hidden = true;
  });

  // The stylesheet keeps this much room free, so that a toast covers no content.
  new ResizeObserver(() => document.documentElement.style.setProperty("--toasts", `${toasts.offsetHeight}px`))
    .observe(toasts);

  for (const { dataset } of toasts.querySelectorAll("template")) {
    toast(dataset.change ? JSON.parse(dataset.change) : { text: dataset.text });
  }

  return { toast, refusalOf, failure, withdraw, clear };
})();
