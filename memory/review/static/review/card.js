// One card of the review: ticking, and choosing the survivor. None of it is saved until the deck sends the answer.
(() => {
  let latest;

  async function preview(card) {
    const outcome = card.querySelector("[data-preview]");
    const asked = requests.ask(outcome.dataset.preview, { method: "POST", body: new FormData(card) });
    latest = asked;
    outcome.ariaBusy = "true";
    const { ok, body, message } = await asked;
    if (asked !== latest) return;
    outcome.ariaBusy = "false";
    if (ok) outcome.innerHTML = body;
    else outcome.textContent = message;
  }

  // A card comes from the deck, and not by a swap, so htmx hasn't seen it.
  document.addEventListener("shown", ({ target }) => htmx.process(target));

  document.addEventListener("change", ({ target: { form, name } }) => {
    if (!form?.matches(".case") || !["keep", "ticked"].includes(name)) return;
    form.querySelector("li:has([name=keep]:checked) [name=ticked]").checked = true;
    preview(form);
  });

  // The curator's choices stay. A memory that has joined meanwhile starts unticked, as nobody has read it.
  document.addEventListener("renewed", ({ detail: { old, card } }) => {
    const before = new FormData(old);
    for (const input of card.querySelectorAll("[type=checkbox], [name=keep]")) {
      const wasChosen = before.getAll(input.name).includes(input.value);
      if (wasChosen || input.type === "checkbox") input.checked = wasChosen;
    }
    if (card.querySelector("[data-preview]")) preview(card);
  });

  document.addEventListener("keydown", (event) => {
    const { key, code, shiftKey, target } = event;
    const digit = /^[1-9]$/.test(key) ? key : shiftKey && /^Digit([1-9])$/.exec(code)?.[1];
    const member = digit && document.querySelector(`.members > :nth-child(${digit})`);
    if (!member || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    if (document.querySelector("dialog[open]") || isField(target)) return;
    event.preventDefault();
    if (!event.repeat) member.querySelector(digit === key ? "[name=ticked]" : "[name=keep]")?.click();
  });
})();
