// Working through a list by keyboard: a decision moves on, and a reload keeps the place.
(() => {
  const rows = () => [...document.querySelectorAll("main .row")];
  let place = -1;

  document.addEventListener("click", ({ target }) => {
    const row = target.closest("main .row");
    if (!row) return;
    place = rows().indexOf(row);
    if (target.closest("[data-advance]")) row.nextElementSibling?.focus();
  });

  document.addEventListener("htmx:afterSettle", ({ target }) => {
    if (target.id === "main" && !document.activeElement.closest(".row")) rows()[place]?.focus();
    if (target.id === "dialog-body" && !target.querySelector("[autofocus], :focus")) {
      target.querySelector(".picker input")?.focus();
    }
  });
})();
