// A `.picker` offers what its field's `data-options` answers. Each option is a submit button of the form around it.
// Enter takes the first option for what was typed, and keys wait until it has.
(() => {
  const TYPING_PAUSE_MS = 60;
  const listOf = (input) => input.closest(".picker").querySelector(".options");
  const inputOf = (element) => element.closest?.(".picker")?.querySelector("input");
  let timer;
  let latest;

  function close(input) {
    clearTimeout(timer);
    if (latest?.id === input.id) latest = null;
    listOf(input).replaceChildren();
  }

  // Gives the field as it is by then, since the editor may be swapped meanwhile.
  async function offer({ id, value, dataset, classList }, { isChoice } = {}) {
    clearTimeout(timer);
    const asked = (latest = { id });
    classList.add("htmx-request");
    const answer = await requests.ask(`${dataset.options}&${new URLSearchParams({ typed: value })}`);
    classList.remove("htmx-request");
    const input = document.getElementById(id);
    const isWanted = isChoice || (latest === asked && input?.closest(".picker").matches(":focus-within"));
    if (!input || !isWanted) return null;
    if (answer.ok) listOf(input).innerHTML = answer.body;
    else feedback.failure(answer, { form: input.form, again: () => offer(input, { isChoice: true }) });
    return answer.ok ? input : null;
  }

  const firstOption = (input) => listOf(input).querySelector("button");

  async function choose(input) {
    const option = (await offer(input, { isChoice: true })) && firstOption(document.getElementById(input.id));
    option?.click();
    return Boolean(option);
  }

  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    const input = inputOf(target);
    if (!input || event.isComposing) return;
    const shown = listOf(input).firstElementChild;
    const isFresh = shown?.dataset.typed === input.value.trim();
    if (key === "ArrowDown" || key === "ArrowUp") {
      const stops = [input, ...listOf(input).querySelectorAll("button")];
      if (isFresh) stops.at((stops.indexOf(target) + (key === "ArrowDown" ? 1 : -1)) % stops.length).focus();
      else if (!shown && !input.value) offer(input);
      else typeahead.until(offer(input).then((offered) => offered && firstOption(offered)?.focus()));
    } else if (key === "Enter" && target !== input) target.click();
    else if (key === "Enter") {
      if (input.value.trim()) isFresh ? firstOption(input)?.click() : typeahead.until(choose(input));
    } else if (key === "Escape" && shown) {
      input.focus();
      close(input);
    } else return;
    event.preventDefault();
  });

  document.addEventListener("input", ({ target }) => {
    if (!inputOf(target)) return;
    clearTimeout(timer);
    timer = setTimeout(() => target.isConnected && offer(target), TYPING_PAUSE_MS);
  });
  document.addEventListener("click", ({ target }) => target.matches(".picker input") && offer(target));

  // On the window, after the form has been read. The field is free for the next name at once.
  window.addEventListener("submit", ({ submitter }) => {
    const input = submitter && inputOf(submitter);
    if (!input) return;
    if (document.activeElement === submitter) input.focus({ preventScroll: true });
    input.value = "";
    drafts.note(input);
    close(input);
  });

  document.addEventListener("refused", ({ detail: { write } }) => {
    const input = write.picker && document.getElementById(write.picker.id);
    if (!input || input.value) return;
    input.value = write.typed;
    drafts.note(input);
  });

  // Safari doesn't focus a button on a click, which would close the options under the pointer.
  document.addEventListener("mousedown", (event) => event.target.closest(".options") && event.preventDefault());
  document.addEventListener("focusout", ({ target }) => {
    const picker = target.closest(".picker");
    const list = picker?.querySelector(".options");
    if (picker) setTimeout(() => picker.matches(":focus-within") || list.replaceChildren());
  });
})();
