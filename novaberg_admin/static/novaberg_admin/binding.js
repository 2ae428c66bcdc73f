// Pickers, the editor within a row, and selecting rows.
(() => {
  const parts = (picker) => [picker.querySelector("input"), picker.querySelector(".options")];

  function close(picker) {
    const [input, options] = parts(picker);
    htmx.trigger(input, "htmx:abort");
    delete picker.dataset.waiting;
    options.replaceChildren();
  }

  // Enter takes the first option for what was typed, never one that is left from an earlier letter.
  function takeFirst(picker) {
    const [input, options] = parts(picker);
    if (options.firstElementChild?.dataset.typed !== input.value.trim()) return false;
    delete picker.dataset.waiting;
    options.querySelector("button")?.click();
    return true;
  }

  document.addEventListener("keydown", (event) => {
    const picker = event.target.closest(".picker");
    if (!picker || event.isComposing) return;
    const [input, options] = parts(picker);
    const stops = [input, ...options.querySelectorAll("button")];
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      if (!options.firstElementChild) htmx.trigger(input, "offer");
      stops.at((stops.indexOf(event.target) + (event.key === "ArrowDown" ? 1 : -1)) % stops.length).focus();
    } else if (event.key === "Enter" && event.target === input) {
      if (input.value.trim() && !takeFirst(picker)) {
        picker.dataset.waiting = "";
        htmx.trigger(input, "offer");
      }
    } else if (event.key === "Escape" && options.firstElementChild) {
      input.focus();
      close(picker);
    } else return;
    event.preventDefault();
  });

  document.addEventListener("htmx:afterSwap", ({ target }) => {
    const picker = target.matches(".options") && target.closest(".picker");
    if (!picker) return;
    if ("waiting" in picker.dataset) takeFirst(picker);
    else if (!picker.matches(":focus-within")) close(picker);
  });

  // A late request for options must not reopen them, as its timer may outlast the choice.
  document.addEventListener("htmx:beforeRequest", (event) => {
    const picker = event.target.matches(".picker input") && event.target.closest(".picker");
    if (picker && picker.dataset.chosen === event.target.value) event.preventDefault();
    else if (picker) delete picker.dataset.chosen;
  });

  document.addEventListener("submit", ({ submitter }) => {
    const picker = submitter?.closest(".picker");
    if (!picker) return;
    const [input] = parts(picker);
    picker.dataset.chosen = input.value;
    input.focus({ preventScroll: true });
    setTimeout(() => close(picker));
    setTimeout(() => delete picker.dataset.chosen, 200);
  });

  // Safari doesn't focus a button on a click, which would close the options under the pointer.
  document.addEventListener("mousedown", (event) => event.target.closest(".options") && event.preventDefault());
  document.addEventListener("focusout", ({ target, relatedTarget }) => {
    const picker = target.closest(".picker");
    if (picker && !picker.contains(relatedTarget)) setTimeout(() => picker.matches(":focus-within") || close(picker));
  });

  async function toggleEditor(button) {
    const row = button.closest(".row");
    const open = row.querySelector(".row-editor");
    button.ariaExpanded = String(!open);
    if (open) {
      open.remove();
      return row.focus();
    }
    const slot = row.appendChild(Object.assign(document.createElement("div"), { className: "row-editor" }));
    await htmx.ajax("GET", `${row.dataset.url}editor/`, { source: slot, target: slot });
    slot.querySelector(".picker input")?.focus();
  }

  function showSelection() {
    const bulk = document.getElementById("bulk");
    if (!bulk) return;
    const selected = document.querySelectorAll("[form=bulk]:checked").length;
    const total = document.getElementById("total")?.dataset.total;
    bulk.hidden = selected === 0;
    bulk.querySelector("[data-selected]").textContent = bulk.elements.all?.checked ? (total ?? `${selected}+`) : selected;
  }

  let lastTicked;
  document.addEventListener("click", ({ target, shiftKey }) => {
    const edit = target.closest("[data-edit]");
    if (edit) toggleEditor(edit);
    if (!target.matches("[form=bulk], #bulk [name=all]")) return;
    const boxes = [...document.querySelectorAll("[form=bulk]")];
    const all = document.getElementById("bulk").elements.all;
    if (target === all) {
      if (all.checked) for (const box of boxes) box.checked = true;
    } else {
      const [from, to] = [boxes.indexOf(lastTicked), boxes.indexOf(target)].sort((a, b) => a - b);
      if (shiftKey && from >= 0) for (const box of boxes.slice(from, to + 1)) box.checked = target.checked;
      if (all) all.checked = false;
      lastTicked = target;
    }
    showSelection();
  });
  document.addEventListener("reset", () => setTimeout(showSelection));
  window.addEventListener("pageshow", showSelection);
})();
