// Ticked rows: boxes with `form="bulk"`, and the bar that `{% bulkbar %}` makes. The ticks outlast a reload.
// With the bar's box `all`, rows that come later are ticked too, and requests name the unticked ones as `except`.
(() => {
  const ticks = new Map();
  const boxes = () => [...document.querySelectorAll("[form=bulk][type=checkbox]")];
  const unticked = () => [...ticks].filter(([, isTicked]) => !isTicked).map(([value]) => value);
  let isAll = false;
  let lastTicked;

  function show() {
    const bar = document.getElementById("bulk");
    if (!bar) return;
    for (const box of boxes()) box.checked = ticks.get(box.value) ?? isAll;
    if (bar.elements.all) bar.elements.all.checked = isAll;
    const ticked = boxes().filter((box) => box.checked).length;
    const total = document.getElementById("total")?.dataset.total;
    const matches = total ? total - unticked().length : `${ticked}+`;
    bar.hidden = !(isAll ? matches : ticked);
    bar.querySelector("[data-selected]").textContent = isAll ? matches : ticked;
  }

  function adoptTicks() {
    for (const box of boxes()) if (box.checked) ticks.set(box.value, true);
    show();
  }

  function selectNone() {
    ticks.clear();
    isAll = false;
    show();
  }

  document.addEventListener("click", ({ target, shiftKey }) => {
    if (target.matches("#bulk [name=all]")) {
      isAll = target.checked;
      ticks.clear();
      if (!isAll) adoptTicks();
    } else if (target.matches("[form=bulk]")) {
      const [from, to] = [boxes().indexOf(lastTicked), boxes().indexOf(target)].sort((a, b) => a - b);
      const range = shiftKey && from >= 0 ? boxes().slice(from, to + 1) : [target];
      for (const box of range) ticks.set(box.value, target.checked);
      lastTicked = target;
    } else return;
    show();
  });

  document.addEventListener("htmx:configRequest", ({ detail: { formData } }) => {
    if (isAll && formData.has("all")) for (const value of unticked()) formData.append("except", value);
  });

  document.addEventListener("written", ({ detail: { write } }) => {
    if (write.wantsReload && !write.source.closest(".row")) selectNone();
  });
  document.addEventListener("reset", ({ target }) => target.matches("#bulk") && selectNone());
  document.addEventListener("htmx:afterSettle", show);
  window.addEventListener("pageshow", adoptTicks);
})();
