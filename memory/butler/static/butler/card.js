// One card: ticking, rejecting and picking. None of it is saved until the deck sends the answer.
const butlerCard = (() => {
  const DIGITS = 9;
  const box = (option) => option.querySelector("input");
  const isRejected = (option) => option.querySelector("[data-reject]")?.ariaPressed === "true";
  const options = (part) => [...part.querySelectorAll(".option")];

  function tick(option, checked) {
    const group = option.closest("fieldset");
    if (checked && "single" in group.dataset) for (const other of options(group)) box(other).checked = false;
    box(option).checked = checked;
    if (checked) option.querySelector("[data-reject]")?.setAttribute("aria-pressed", "false");
    option.dispatchEvent(new Event("ticked", { bubbles: true }));
  }

  function reject(option) {
    const button = option.querySelector("[data-reject]");
    if (!button) return;
    button.ariaPressed = String(!isRejected(option));
    tick(option, !isRejected(option) && box(option).defaultChecked);
  }

  function press(card, digit, rejects) {
    const option = options(card).find((one) => one.querySelector("kbd").textContent === digit);
    if (option && !box(option).matches(":disabled")) rejects ? reject(option) : tick(option, !box(option).checked);
  }

  // What a picker gives becomes a ticked line like any suggestion.
  function pick(card, button) {
    const group = button.closest("fieldset");
    let option = options(group).find((one) => box(one).name === button.name && box(one).value === button.value);
    if (!option) {
      const digit = options(card).length + 1;
      option = document.querySelector("[data-picked]").content.firstElementChild.cloneNode(true);
      Object.assign(box(option), { name: button.name, value: button.value });
      option.querySelector("kbd").textContent = digit <= DIGITS ? digit : "";
      option.querySelector(".chip").textContent = button.querySelector("span").textContent;
      option.querySelector(".chip").classList.add(group.dataset.axis);
      const note = button.querySelector("small").textContent;
      option.querySelector("small").textContent = /^\d+$/.test(note) ? "" : note;
      group.querySelector("ul").append(option);
    }
    tick(option, true);
    group.querySelector(".picker input").value = "";
    card.focus({ preventScroll: true });
  }

  // A sure suggestion that was unticked counts as rejected. One that was merely not ticked doesn't.
  function answer(card, decision) {
    const values = new FormData(card);
    values.delete("typed");
    values.set("decision", decision);
    for (const option of options(card).filter((one) => one.dataset.suggestion)) {
      const unticked = box(option).defaultChecked && !box(option).checked;
      if (unticked || isRejected(option)) values.append("rejected", option.dataset.suggestion);
    }
    return values;
  }

  const binds = (card) => card.querySelector(".option input:checked:enabled") !== null;

  document.addEventListener("change", ({ target }) => {
    if (target.matches(".option input")) tick(target.closest(".option"), target.checked);
  });
  document.addEventListener("click", ({ target, detail }) => {
    const option = target.closest(".option");
    if (target.closest("[data-reject]")) reject(option);
    // After a click, Enter should confirm the card and not press the same button again.
    if (option && detail > 0) setTimeout(() => option.closest(".question").focus({ preventScroll: true }));
  });
  document.addEventListener("submit", (event) => {
    if (!event.target.matches(".question")) return;
    event.preventDefault();
    if (event.submitter?.closest(".options")) pick(event.target, event.submitter);
  });

  return { press, answer, binds };
})();
