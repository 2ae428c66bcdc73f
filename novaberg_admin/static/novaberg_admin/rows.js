// A `.row`: its editor, which `data-edit` opens, and the focus, which keeps its place when the list is fetched anew.
(() => {
  const rows = () => [...document.querySelectorAll("main .row")];

  async function openEditor(row) {
    const slot = row.appendChild(Object.assign(document.createElement("div"), { className: "row-editor" }));
    await htmx.ajax("GET", `${row.dataset.url}editor/`, { source: slot, target: slot, swap: "innerHTML" });
    const field = slot.querySelector(".picker input");
    if (!isField(document.activeElement)) field?.focus();
    return Boolean(field);
  }

  document.addEventListener("click", ({ target }) => {
    const button = target.closest("[data-edit]");
    if (!button) return;
    const row = button.closest(".row");
    const open = row.querySelector(".row-editor");
    button.ariaExpanded = String(!open);
    if (!open) return typeahead.until(openEditor(row));
    open.remove();
    row.focus();
  });

  // The refusal has shown the colleague's text, so saving once more overwrites it knowingly.
  document.addEventListener("refused", ({ target, detail: { status } }) => {
    if (status === 409) target.querySelector("[name=was]")?.remove();
  });

  const nameOf = (row) =>
    row.id || row.dataset.ref || row.querySelector("input")?.value || row.querySelector("a")?.href;
  const workedOn = new WeakSet();
  let place;

  document.addEventListener("queued", ({ target }) => target.closest(".row") && workedOn.add(target.closest(".row")));

  // A row that was dealt with hands the focus to the next one.
  document.addEventListener("swapping", ({ target }) => {
    const row = document.activeElement.closest(".row");
    if (!row || row === target || !target.contains(row)) return;
    const index = rows().indexOf(row);
    place = { index, names: rows().slice(index).filter((other) => !workedOn.has(other)).map(nameOf) };
  });

  document.addEventListener("htmx:afterSettle", () => {
    if (!place) return;
    const named = new Map(rows().map((row) => [nameOf(row), row]));
    const row = named.get(place.names.find((name) => name && named.has(name))) ?? rows()[place.index] ?? rows().at(-1);
    place = null;
    if (document.activeElement === document.body) row?.focus({ preventScroll: true });
  });

  // Nobody reacts at once to a list that has moved. Until then, a click means the row that was under the pointer.
  const REACTION_MS = 400;
  const JITTER_PX = 8;
  const controls = (row) => [...row.querySelectorAll("button, input")];
  let pointer;
  let aim;

  document.addEventListener("pointermove", (event) => (pointer = event));
  document.addEventListener("swapping", ({ target }) => {
    const control = pointer && document.elementFromPoint(pointer.x, pointer.y)?.closest(".row :is(button, input)");
    const row = control?.closest(".row");
    if (!row || row === target || !target.contains(row) || workedOn.has(row)) return;
    aim = { name: nameOf(row), index: controls(row).indexOf(control), at: performance.now(), pointer };
  });
  document.addEventListener("click", (event) => {
    if (!aim || !event.detail || event.timeStamp - aim.at > REACTION_MS) return;
    if (Math.hypot(event.x - aim.pointer.x, event.y - aim.pointer.y) > JITTER_PX) return;
    const row = rows().find((other) => nameOf(other) === aim.name);
    if (row?.contains(event.target)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (row) controls(row)[aim.index]?.click();
  }, true);
})();
