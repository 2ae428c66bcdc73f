// Working through a list by keyboard: a decision moves on to the next row at once.
document.addEventListener("click", ({ target }) => {
  target.closest("[data-advance]")?.closest(".row").nextElementSibling?.focus();
});
