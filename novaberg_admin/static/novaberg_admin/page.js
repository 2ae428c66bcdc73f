// The frame: the dialog, menus, filters, and what a change outdates.
// - An answer that goes to `#dialog-body` opens the dialog, and a change from within it closes it.
// - After a change, `#main` is fetched anew if it came from within `data-reload`. Otherwise its rows are, and all
//   that has `data-live` and an id. The body then gets the event `changed`.
// - After an undo the body first gets `reverted`. A page that follows it by itself cancels that.
// - A filter form has `data-tidy`: it leaves empty fields out of the URL, and a refusal shows beside its field.
(() => {
  const dialog = document.getElementById("dialog");
  const reload = (part) => requests.refresh(part, location.href, `#${part.id}`);

  function refreshRows(refs, write) {
    const rows = [...document.querySelectorAll(".row[data-ref][data-url]")];
    const changed = rows.filter((row) => refs.includes(row.dataset.ref));
    for (const row of changed) {
      requests.refresh(row.querySelector(".row-body"), `${row.dataset.url}row/`);
      const editor = row.querySelector("[data-editor]");
      if (editor && editor.id !== write.target?.id) requests.refresh(editor, editor.dataset.url);
    }
    return changed.length > 0;
  }

  document.addEventListener("written", ({ detail: { toast, write } }) => {
    if (write.isInDialog) dialog.close();
    feedback.toast(toast);
    if (!toast.url && !write.wantsReload) return;
    const isReversal = write.source?.matches("[data-revert]");
    const reverted = new CustomEvent("reverted", { detail: toast, cancelable: true });
    const isFollowed = isReversal && !document.body.dispatchEvent(reverted);
    const isInRows = !write.wantsReload && refreshRows(toast.refs ?? [], write);
    if (write.wantsReload || (isReversal && !isFollowed && !isInRows)) reload(document.getElementById("main"));
    else document.querySelectorAll("[data-live][id]").forEach(reload);
    htmx.trigger(document.body, "changed", toast);
  });

  document.addEventListener("htmx:afterSwap", ({ target }) => {
    if (target.id === "dialog-body" && !dialog.open) dialog.showModal();
  });

  document.addEventListener("click", ({ target }) => {
    target.closest("[data-close]")?.closest("dialog").close();
    for (const menu of document.querySelectorAll("details.menu[open]")) menu.open = menu.contains(target);
    const menu = document.getElementById("menu");
    if (menu) menu.ariaExpanded = String(menu.contains(target) && menu.ariaExpanded !== "true");
  });

  document.addEventListener("formdata", ({ target, formData }) => {
    if (!target.matches("[data-tidy]")) return;
    for (const [name, value] of [...formData]) if (value === "") formData.delete(name);
  }, true);

  // Only what is typed freely can be refused, so only then is the address tried first.
  document.addEventListener("submit", async (event) => {
    const form = event.target;
    if (event.defaultPrevented || !form.matches("[data-tidy]")) return;
    const typed = form.querySelectorAll("[type=date], [type=text], [type=number]");
    if (![...typed].some(({ value }) => value)) return;
    event.preventDefault();
    const url = new URL(form.getAttribute("action") ?? "", location.href);
    url.search = new URLSearchParams(new FormData(form, event.submitter));
    const answer = await requests.ask(url);
    if (answer.ok) location.assign(url);
    else feedback.failure(answer, { form, again: () => form.requestSubmit() });
  });

  function foldIfNarrow(part) {
    if (!matchMedia("(max-width: 1020px)").matches) return;
    for (const fold of part.querySelectorAll(".fold-narrow")) fold.open = false;
  }
  htmx.onLoad(foldIfNarrow);
  document.addEventListener("shown", ({ target }) => foldIfNarrow(target));
})();
