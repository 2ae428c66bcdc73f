// Working down a .worklist: a key acts on the selection before the row, and `data-select-group` ticks a section.
(() => {
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || !event.target.closest("main")) return;
    if (event.target.closest(".row-editor") || isField(event.target)) return;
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
