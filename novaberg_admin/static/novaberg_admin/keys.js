// The keyboard. An element with data-key is clicked or focused by that key, and listed under "?".
(() => {
  const isShown = (element) => element.checkVisibility();

  function moveRow(step) {
    const rows = [...document.querySelectorAll("main .row")].filter(isShown);
    const index = rows.indexOf(document.activeElement.closest(".row"));
    rows[index < 0 ? 0 : index + step]?.focus();
  }

  function keyed(key) {
    const selector = `[data-key="${CSS.escape(key)}"]`;
    const inRow = document.activeElement.closest(".row")?.querySelector(selector);
    const onPage = [...document.querySelectorAll(selector)].filter((element) => !element.closest(".row"));
    return inRow ?? onPage.find(isShown);
  }

  // While a write is under way, the toast still belongs to the one before it.
  function undo() {
    const revert = () => document.querySelector("[data-revert]")?.click();
    if (!requests.isBusy()) revert();
    else if (!document.querySelector("[data-revert].htmx-request")) {
      typeahead.until(requests.idle().then((succeeded) => succeeded && revert()));
    }
  }

  function press(key) {
    const row = document.activeElement.closest(".row");
    const element = keyed(key) ?? keyed(key.toLowerCase());
    if (element) isField(element) ? element.focus() : element.click();
    else if (key === "j" || key === "k") moveRow(key === "j" ? 1 : -1);
    else if (key === "u") undo();
    else if (key === "?") document.getElementById("show-keys")?.click();
    else if (key === "x" && row) row.querySelector("[type=checkbox]")?.click();
    else if (key === "Enter" && row === document.activeElement) row.querySelector("a")?.click();
    else return false;
    return true;
  }

  function escape(target) {
    const menu = target.closest("details.menu[open]");
    if (menu) {
      menu.open = false;
      menu.querySelector("summary").focus();
    } else if (target.closest(".row-editor")) target.closest(".row").querySelector("[data-edit]").click();
    else if (isField(target)) (target.closest(".row") ?? document.getElementById("main")).focus({ preventScroll: true });
  }

  // On the window, so that a page's own handlers come first and can prevent the default.
  window.addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    if (document.querySelector("dialog[open]")) return;
    if (key === "Escape") return escape(target);
    if (isField(target) || target.closest(".options")) return;
    if (key === "Enter" && target.matches("a, button, summary")) return;
    if (press(key)) event.preventDefault();
  });

  // In a text of several lines, Ctrl+Enter saves.
  window.addEventListener("keydown", ({ key, ctrlKey, metaKey, repeat, target }) => {
    if (key !== "Enter" || !(ctrlKey || metaKey) || repeat || !target.matches("textarea")) return;
    target.form?.querySelector("button.primary")?.click();
  });

  document.getElementById("show-keys")?.addEventListener("click", () => {
    const labels = new Map();
    for (const element of document.querySelectorAll("[data-key]")) {
      const words = [...element.childNodes].filter((node) => node.nodeName !== "KBD").map((node) => node.textContent);
      labels.set(element.dataset.key, element.dataset.keyLabel ?? element.ariaLabel ?? words.join(""));
    }
    const list = document.getElementById("page-keys");
    list.replaceChildren();
    for (const [key, label] of labels) {
      if (!label) continue;
      list.appendChild(document.createElement("dt")).appendChild(document.createElement("kbd")).textContent = key;
      list.appendChild(document.createElement("dd")).textContent = label;
    }
    const dialog = document.getElementById("keys");
    dialog.showModal();
    dialog.scrollTop = 0;
  });
})();
