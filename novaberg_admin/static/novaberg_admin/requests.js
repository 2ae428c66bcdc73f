// What follows a request: toasts, errors, the dialog, and parts of the page that a change outdates.
(() => {
  const toasts = document.getElementById("toasts");
  const dialog = document.getElementById("dialog");
  const TOAST_SECONDS = 12;

  function toast({ text, url, button, error }) {
    const box = document.getElementById("toast").content.firstElementChild.cloneNode(true);
    box.classList.toggle("error", Boolean(error));
    box.firstElementChild.textContent = text;
    if (url) {
      const revert = box.querySelector("button");
      Object.assign(revert, { hidden: false, textContent: button });
      revert.setAttribute("hx-post", url);
      revert.dataset.revert = "";
    }
    toasts.replaceChildren(box);
    htmx.process(box);
    // The toast only hides, so that the key for undo goes on working.
    if (!error) setTimeout(() => (box.hidden = !box.matches(":hover, :focus-within")), TOAST_SECONDS * 1000);
  }

  function fail(source, text) {
    const open = source.closest?.("dialog[open]");
    if (!open) return toast({ text, error: true });
    open.querySelector("[data-failure]")?.remove();
    const notice = Object.assign(document.createElement("p"), { className: "notice error", role: "alert", textContent: text });
    notice.dataset.failure = "";
    const actions = [...open.querySelectorAll(".actions")].pop();
    actions ? actions.before(notice) : open.append(notice);
  }

  function reload(selector) {
    htmx.ajax("GET", location.href, { source: selector, target: selector, select: selector, swap: "outerHTML" });
  }

  function refreshRows(refs, source) {
    const rows = [...document.querySelectorAll(".row[data-ref][data-url]")].filter((row) => refs.includes(row.dataset.ref));
    for (const row of rows) {
      const body = row.querySelector(".row-body");
      htmx.ajax("GET", `${row.dataset.url}row/`, { source: body, target: body, swap: "outerHTML" });
      const editor = row.querySelector("[data-editor]");
      if (editor && !editor.contains(source)) htmx.ajax("GET", editor.dataset.url, { source: editor, target: editor });
    }
    return rows.length > 0;
  }

  document.addEventListener("announce", ({ detail, target }) => {
    if (target.closest?.("#dialog")) dialog.close();
    const isReversal = target.matches?.("[data-revert]");
    const wantsReload = target.closest?.("[data-reload]");
    toast(detail);
    if (!detail.url) return;
    // A page that follows a reversal by itself cancels this event.
    const reverted = new CustomEvent("reverted", { detail, cancelable: true });
    const isHandled = isReversal && !document.body.dispatchEvent(reverted);
    const isInRows = !wantsReload && refreshRows(detail.refs, target);
    if (wantsReload || (isReversal && !isHandled && !isInRows)) reload("#main");
    else for (const part of document.querySelectorAll("[data-live][id]")) reload(`#${part.id}`);
    htmx.trigger(document.body, "changed", detail);
  });

  document.addEventListener("htmx:responseError", ({ detail: { xhr, elt } }) => {
    const isPlain = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
    fail(elt, isPlain ? xhr.responseText : document.body.dataset.failed);
  });
  for (const name of ["htmx:sendError", "htmx:timeout"]) {
    document.addEventListener(name, ({ detail }) => fail(detail.elt, document.body.dataset.offline));
  }

  document.addEventListener("htmx:afterSwap", ({ target }) => {
    if (target.id === "dialog-body" && !dialog.open) dialog.showModal();
  });

  document.addEventListener("click", ({ target }) => {
    target.closest("[data-dismiss]")?.parentElement.toggleAttribute("hidden", true);
    target.closest("[data-close]")?.closest("dialog").close();
    for (const menu of document.querySelectorAll("details.menu[open]")) menu.open = menu.contains(target);
    const menu = target.closest("#menu");
    if (menu) menu.ariaExpanded = String(menu.ariaExpanded !== "true");
  });

  // Filters live in the URL, which reads better without the empty ones.
  document.addEventListener("formdata", ({ target, formData }) => {
    if (!target.matches("[data-tidy]")) return;
    for (const [name, value] of [...formData]) if (value === "") formData.delete(name);
  }, true);

  htmx.onLoad((part) => {
    if (!matchMedia("(max-width: 1020px)").matches) return;
    for (const fold of part.querySelectorAll(".fold-narrow")) fold.open = false;
  });

  for (const { dataset } of toasts.querySelectorAll("template")) {
    toast(dataset.change ? JSON.parse(dataset.change) : { text: dataset.text });
  }
})();
