// One gesture does one thing, on every page.
// - After a click on a button, the rest of a double click is ignored, whatever lies under the pointer by then.
// - A held key repeats only for writing and moving. `data-repeats` lets a control repeat, for stepping.
// - `typeahead.until(promise)` holds keys back and then replays them, or drops them if the promise gives false.
//   The curator is shown what was dropped.
const isField = (element) =>
  element.matches("textarea, select, input:not([type=checkbox], [type=radio], [type=range])") &&
  // The focus stays in a closed dialog for a moment.
  !element.closest("dialog:not([open])");

const typeahead = (() => {
  const MOVING_KEYS = /^(j|k|Tab|Arrow.*|Page.*|Home|End)$/;
  const HELD_KEYS = /^(.|Enter|Backspace|Tab|Escape|Arrow.*)$/u;
  const DOUBLE_TAP_MS = 400;
  const FINGER_PX = 24;
  const LONGEST_WAIT_MS = 10_000;

  function swallow(event) {
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  let press = null;

  // Some phones count each tap as a first click.
  function continuesPress({ detail, pointerType, timeStamp, x, y }) {
    if (!press) return false;
    const isNear = timeStamp - press.timeStamp < DOUBLE_TAP_MS && Math.hypot(x - press.x, y - press.y) < FINGER_PX;
    return detail > 1 || (pointerType === "touch" && isNear);
  }

  window.addEventListener("mousedown", (event) => continuesPress(event) && swallow(event), true);
  window.addEventListener("click", (event) => {
    if (event.detail === 0) return;
    if (continuesPress(event)) return swallow(event);
    const control = event.target.closest("button, summary, a[hx-get], a[hx-post]");
    press = control && !control.closest("[data-repeats]") ? event : null;
  }, true);

  // The browser would call off a form that is on its way and send it again, though a sign-in link works only once.
  let sentAt = -Infinity;
  window.addEventListener("pageshow", () => (sentAt = -Infinity));
  window.addEventListener("submit", (event) => {
    if (event.defaultPrevented || event.target.getAttribute("method") !== "post") return;
    if (event.timeStamp - sentAt < LONGEST_WAIT_MS) event.preventDefault();
    else sentAt = event.timeStamp;
  });

  let beganInField = false;

  function mayRepeat({ key, target }) {
    if (key === "Enter") return beganInField && target.matches("textarea");
    if (key === " " && !beganInField) return !target.matches("button, summary, input");
    if (isField(target)) return beganInField || key === "Tab";
    return MOVING_KEYS.test(key) || document.querySelector(`[data-repeats][data-key="${CSS.escape(key)}"]`);
  }

  const held = [];
  let waits = 0;
  let waitingAt;

  async function until(promise) {
    waits += 1;
    waitingAt = document.activeElement;
    const timeout = new Promise((resolve) => setTimeout(resolve, LONGEST_WAIT_MS, false));
    if ((await Promise.race([promise, timeout]).catch(() => false)) === false) drop();
    waits -= 1;
    while (held.length && !waits) replay(held.shift());
  }

  function drop() {
    const typed = held.splice(0).map(({ key, text }) => (key === "Enter" ? " ⏎ " : text)).join("");
    if (/[^ ⏎]/.test(typed)) feedback.failure({ message: `${document.body.dataset.dropped} ${typed}` }, {});
  }

  // Whoever has clicked into another field meanwhile means that one.
  function isAhead({ target }) {
    const hasMovedOn = isField(target) && target !== waitingAt && waitingAt?.isConnected && !held.length;
    return waits > 0 && !hasMovedOn;
  }

  // The browser gives a replayed key no effect of its own. Enter presses no button, which nobody has seen yet.
  function replay({ key, code, shiftKey, text }) {
    const target = document.activeElement;
    const event = new KeyboardEvent("keydown", { key, code, shiftKey, bubbles: true, cancelable: true });
    if (key && !target.dispatchEvent(event)) return;
    if (key === "Escape") target.closest("dialog")?.close();
    else if (key === "Tab") tab(target, shiftKey ? -1 : 1);
    else if (!isField(target)) return;
    else if (key === "Backspace") document.execCommand("delete");
    else if (key === "Enter" && target.matches("textarea")) document.execCommand("insertLineBreak");
    else if (key === "Enter") target.form?.requestSubmit(target.form.querySelector("button:not([type])"));
    else if (text) document.execCommand("insertText", false, text);
  }

  function tab(from, step) {
    const controls = document.querySelectorAll(":is(a[href], button, input, select, textarea, summary):not(:disabled)");
    const stops = [...controls].filter((control) => control.checkVisibility());
    const next = stops[stops.indexOf(from) + step];
    next?.focus();
    if (next?.matches("input")) next.select();
  }

  window.addEventListener("keydown", (event) => {
    const { key, code, shiftKey, target } = event;
    const isShortcut = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
    if (!event.isTrusted || isShortcut || event.isComposing) return;
    if (!event.repeat) beganInField = isField(target);
    else if (!mayRepeat(event)) return swallow(event);
    if (!isAhead(event) || !HELD_KEYS.test(key)) return;
    held.push({ key, code, shiftKey, text: [...key].length === 1 ? key : "" });
    swallow(event);
  }, true);

  // Pasted text and some keyboards' letters come without a key.
  window.addEventListener("beforeinput", (event) => {
    if (!event.data || !event.cancelable || !isAhead(event)) return;
    held.push({ text: event.data });
    swallow(event);
  }, true);

  return { until };
})();
