// Working down a .worklist by key: the focus keeps its place, and a selection comes before the row.
(() => {
  const rows = () => [...document.querySelectorAll(".worklist .row")];
  let place = -1;

  document.addEventListener("focusin", ({ target }) => {
    if (target.closest("main")) place = rows().indexOf(target.closest(".row"));
  });
  document.addEventListener("htmx:afterSettle", ({ target }) => {
    if (target.id === "main") (rows()[place] ?? (place < 0 ? null : rows().at(-1)))?.focus({ preventScroll: true });
  });

  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || !event.target.closest("main")) return;
    if (event.target.closest(".row-editor")) return;
    const button = document.querySelector(`#bulk:not([hidden]) [data-key="${CSS.escape(event.key)}"]`);
    if (!button) return;
    event.preventDefault();
    button.click();
  });

  document.addEventListener("click", ({ target }) => {
    const section = target.closest("[data-select-group]")?.closest("section");
    for (const box of section?.querySelectorAll("[form=bulk]:not(:checked)") ?? []) box.click();
  });
})();
