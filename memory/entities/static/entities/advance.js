// Working through a list: a decision moves on to the next row at once, and the last one fetches the page anew.
(() => {
  const advance = (button) => button?.closest("[data-advance]")?.closest(".row").nextElementSibling?.focus();

  // htmx forgets which button sent a form when that loses the focus, so such a button waits for its `submit`.
  document.addEventListener("click", ({ target }) => advance(target.closest("[type=button]")));
  document.addEventListener("submit", ({ submitter }) => advance(submitter));

  document.addEventListener("written", async () => {
    await requests.idle();
    const main = document.getElementById("main");
    if (main.querySelector(".rows:not(:has(.row))")) requests.refresh(main, location.href, "#main");
  });
})();
