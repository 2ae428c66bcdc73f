// One card: ticking, rejecting, picking and typing. None of it is saved until the deck sends the answer.
(() => {
  const DIGITS = 9;
  const TYPING_PAUSE_MS = 400;
  let typing;
  const box = (option) => option.querySelector("input");
  const isRejected = (option) => option.querySelector("[data-reject]")?.ariaPressed === "true";
  const options = (part) => [...part.querySelectorAll(".option")];

  function tick(option, checked) {
    const group = option.closest("fieldset");
    if (checked && "single" in group.dataset) for (const other of options(group)) box(other).checked = false;
    box(option).checked = checked;
    if (checked) option.querySelector("[data-reject]")?.setAttribute("aria-pressed", "false");
    nameTheAnswer();
  }

  function reject(option) {
    const button = option.querySelector("[data-reject]");
    if (!button) return;
    button.ariaPressed = String(!isRejected(option));
    tick(option, !isRejected(option) && box(option).defaultChecked);
  }

  function press(card, digit, rejects) {
    const option = options(card).find((one) => one.querySelector("kbd").textContent === digit);
    if (!option || box(option).matches(":disabled")) return;
    if (rejects) reject(option);
    else tick(option, !box(option).checked);
  }

  const alike = (group, { name, value }) =>
    options(group).find((one) => box(one).name === name && box(one).value === value);

  function append(group, option) {
    const digit = options(group.form).length + 1;
    option.querySelector("kbd").textContent = digit <= DIGITS ? digit : "";
    return group.querySelector("ul").appendChild(option);
  }

  // What a picker gives becomes a ticked line like any suggestion.
  function pick(button) {
    const group = button.closest("fieldset");
    tick(alike(group, button) ?? append(group, optionFor(button, group.dataset.axis)), true);
    group.form.focus({ preventScroll: true });
  }

  function optionFor(button, axis) {
    const option = document.querySelector("[data-picked]").content.firstElementChild.cloneNode(true);
    Object.assign(box(option), { name: button.name, value: button.value });
    option.querySelector(".chip").textContent = button.querySelector("span").textContent;
    option.querySelector(".chip").classList.add(axis);
    const note = button.querySelector("small")?.textContent ?? "";
    option.querySelector("small").textContent = /^\d+$/.test(note) ? "" : note;
    return option;
  }

  const binds = (card) => Boolean(card?.querySelector(".option input:checked:enabled"));

  function nameTheAnswer() {
    const label = document.querySelector("[data-binds]");
    const card = document.querySelector(".question");
    if (!label) return;
    const { binds: bind, saves, passes } = label.dataset;
    label.textContent = binds(card) ? bind : card && typed(card).size ? saves : passes;
  }

  // The answer in words, and the correction with the text that it was made to.
  function typed({ elements: { words, text } }) {
    const values = new URLSearchParams();
    if (words?.value.trim()) values.set("words", words.value);
    if (text && text.value !== text.defaultValue) {
      values.set("text", text.value);
      values.set("was", text.defaultValue);
    }
    return values;
  }

  // The card shows its text as it would be, with the suggestions for that.
  async function reread(card) {
    const body = typed(card);
    const answer = await requests.ask(card.dataset.url, { method: "POST", body });
    if (!answer.ok) feedback.failure(answer, { form: card, again: () => reread(card) });
    if (!answer.ok || String(body) !== String(typed(card))) return answer.ok;
    const read = Object.assign(document.createElement("template"), { innerHTML: answer.body }).content;
    carryOver(card, read, "fieldset");
    for (const part of [".prose", ".axes"]) card.querySelector(part).replaceWith(read.querySelector(part));
    nameTheAnswer();
    return true;
  }

  function carryOver(old, card, groups) {
    for (const group of card.querySelectorAll(groups)) {
      for (const before of options(old.querySelector(`[data-axis="${group.dataset.axis}"]`))) {
        const isPicked = !before.dataset.suggestion;
        if (!isPicked && !isRejected(before) && box(before).checked === box(before).defaultChecked) continue;
        const option = alike(group, box(before)) ?? (isPicked && append(group, before));
        if (option && isRejected(before)) reject(option);
        else if (option) tick(option, box(before).checked);
      }
    }
  }

  // A sure suggestion that was unticked counts as rejected. One that was merely not ticked doesn't.
  document.addEventListener("answering", (event) => {
    const { target: card, detail: { values } } = event;
    for (const name of ["typed", "words", "text"]) values.delete(name);
    for (const [name, value] of typed(card)) values.set(name, value);
    for (const option of options(card).filter((one) => one.dataset.suggestion)) {
      const unticked = box(option).defaultChecked && !box(option).checked;
      if (unticked || isRejected(option)) values.append("rejected", option.dataset.suggestion);
    }
    const saves = binds(card) || values.has("rejected") || typed(card).size > 0;
    if (values.get("decision") === "confirm" && !saves) event.preventDefault();
  });

  // The curator's ticks and picks stay, but none that could replace what a colleague has bound.
  document.addEventListener("renewed", ({ detail: { old, card } }) => {
    carryOver(old, card, "fieldset:not([data-single])");
    for (const [name, value] of typed(old)) Object.assign(card.elements[name] ?? {}, { value, hidden: false });
  });

  // Enter leaves the field, and keys wait until the card has been read again.
  document.addEventListener("keydown", (event) => {
    const { key, shiftKey, target } = event;
    if (!target.matches("[data-words]") || event.isComposing) return;
    if (key !== "Escape" && (key !== "Enter" || shiftKey)) return;
    event.preventDefault();
    target.form.focus({ preventScroll: true });
    typeahead.until(reread(target.form));
  });
  document.addEventListener("input", ({ target }) => {
    if (!target.matches("[data-words]")) return;
    nameTheAnswer();
    clearTimeout(typing);
    typing = setTimeout(() => target.matches(":focus") && reread(target.form), TYPING_PAUSE_MS);
  });

  document.addEventListener("shown", ({ target }) => htmx.process(target));
  document.addEventListener("shown", nameTheAnswer);
  document.addEventListener("keydown", (event) => {
    const { key, code, shiftKey, target } = event;
    const card = document.querySelector(".question");
    const digit = /^[1-9]$/.test(key) ? key : shiftKey && /^Digit([1-9])$/.exec(code)?.[1];
    if (!card || !digit || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    if (document.querySelector("dialog[open]") || isField(target) || target.closest(".options")) return;
    event.preventDefault();
    press(card, digit, digit !== key);
  });
  document.addEventListener("change", ({ target }) => {
    if (target.matches(".option input")) tick(target.closest(".option"), target.checked);
  });
  document.addEventListener("click", ({ target, detail }) => {
    const option = target.closest(".option");
    if (target.closest("[data-reject]")) reject(option);
    if (target.closest("[data-correct]")) {
      const { text } = target.closest(".question").elements;
      Object.assign(text, { hidden: false, selectionStart: text.value.length }).focus();
    }
    // After a click, Enter should confirm the card and not press the same button again.
    if (option && detail > 0) setTimeout(() => option.closest(".question").focus({ preventScroll: true }));
  });
  document.addEventListener("submit", ({ submitter }) => submitter?.closest(".question .options") && pick(submitter));
})();
