// A button with `data-ticks` ticks every box within the element of that id.
document.addEventListener("click", ({ target }) => {
  const group = document.getElementById(target.closest("[data-ticks]")?.dataset.ticks);
  for (const box of group?.querySelectorAll("[type=checkbox]:not(:checked)") ?? []) box.click();
});
