// Every write goes through one queue: it is read at the gesture, and sent when those before it are done.
// - `hx-post` needs nothing more. A POST that only asks says `hx-sync="this:replace"`, and passes the queue.
// - The same write twice in a row counts once, until the page shows what the first one did.
// - A write whose answer was lost keeps its key when it is made again, so the server saves it once.
// - `requests.write(url, values, {quiet})` gives `{ok, status, message, toast}`. With `quiet`, no failure is shown.
// - `requests.refresh(element, url, select)` fetches a part anew once the queue is empty.
// - `requests.idle()` waits for both, and gives false if the last write failed.
// - After a write with a toast, `document` gets the event `written`, with `{toast, write}`.
const requests = (() => {
  const TIMEOUT_MS = 120_000;
  const LONGEST_CLICK_MS = 500;
  const queue = [];
  const outdated = new Map();
  const refreshing = new Map();
  const unanswered = new Map();
  const idlers = [];
  let lastSignature;
  let hasFailed = false;

  // A swap may have put a new element in the place of the one that a request began with.
  const current = (element) => (element?.isConnected ? element : document.getElementById(element?.id));
  const inherited = (element, name) => element.closest(`[${name}]`)?.getAttribute(name);
  const isBusy = () => queue.length + refreshing.size > 0;
  const idle = () => (isBusy() ? new Promise((resolve) => idlers.push(resolve)) : Promise.resolve(true));

  // A button that is swapped between the press and the release would lose its click.
  let clickEnded;
  window.addEventListener("pointerdown", () => {
    clickEnded = new Promise((resolve) => {
      window.addEventListener("pointerup", () => setTimeout(resolve), { once: true });
      setTimeout(resolve, LONGEST_CLICK_MS);
    });
  }, true);

  // Signing in again, in whichever tab, changes the token.
  const csrf = () => ({ "X-CSRFToken": document.cookie.match(/(?:^|; )novaberg_admin_csrf=(\w+)/)?.[1] ?? "" });
  document.addEventListener("htmx:configRequest", ({ detail }) => Object.assign(detail.headers, csrf()));

  async function ask(url, options = {}) {
    try {
      const headers = { "HX-Request": "true", ...options.headers, ...csrf() };
      const response = await fetch(url, { ...options, headers, signal: AbortSignal.timeout(TIMEOUT_MS) });
      const [body, header] = [await response.text(), (name) => response.headers.get(name)];
      const { ok, status } = response;
      return ok ? { ok, status, body, header } : { ok, ...feedback.refusalOf(status, header, body) };
    } catch {
      return { ok: false, ...feedback.refusalOf(0, () => null) };
    }
  }

  function swap(target, html, swapStyle, select) {
    htmx.trigger(target, "swapping");
    htmx.swap(target, html, { swapStyle, swapDelay: 0, settleDelay: 0 }, { select });
  }

  function enqueue(write) {
    feedback.withdraw(write.signature);
    lastSignature = write.signature;
    write.source?.classList.add("htmx-request");
    const answered = new Promise((resolve) => queue.push({ write, resolve }));
    if (queue.length === 1) work();
    return answered;
  }

  async function work() {
    showBusy();
    while (queue.length) {
      const { write, resolve } = queue[0];
      resolve(await send(write).catch((error) => (reportError(error), { ok: false })));
      queue.shift();
    }
    refreshOutdated();
  }

  async function send(write) {
    const { url, values, source, headers } = write;
    const body = [...values.values()].some((value) => value instanceof File) ? values : new URLSearchParams(values);
    write.key ??= unanswered.get(write.content)?.key ?? crypto.getRandomValues(new Uint32Array(4)).join("-");
    const answer = await ask(url, { method: "POST", body, headers: { ...headers, "Idempotency-Key": write.key } });
    await clickEnded;
    noteAnswer(write, answer);
    hasFailed = !answer.ok;
    source?.classList.remove("htmx-request");
    if (source) htmx.trigger(source, "htmx:afterRequest", { successful: answer.ok });
    if (answer.ok) show(write, answer);
    else fail(write, answer);
    return answer;
  }

  // Once the page has moved on, the same words are a new wish. Only "Try again" is still the old one.
  function noteAnswer(write, { ok }) {
    if (!ok) return unanswered.set(write.content, write);
    for (const [content, { key, source }] of unanswered) {
      if (key === write.key || !source?.isConnected) unanswered.delete(content);
    }
  }

  function show(write, answer) {
    if (write.source && answer.header("Already-Saved")) write.wantsReload = true;
    const { announce: toast, ...events } = JSON.parse(answer.header("HX-Trigger") ?? "{}");
    const next = answer.header("HX-Redirect");
    answer.toast = toast;
    if (toast || next) write.forgetDrafts?.();
    if (next) return leave(next);
    if (toast) htmx.trigger(document.body, "written", { toast, write });
    for (const [name, detail] of Object.entries(events)) htmx.trigger(document.body, name, detail);
    const target = current(write.target);
    if (answer.status !== 204) swap(target ?? document.body, answer.body, target ? write.swap : "none", write.select);
  }

  // Nothing is sent twice while the old page lingers, and what waits in the queue goes first.
  function leave(url) {
    const signature = lastSignature;
    idle().then(() => {
      lastSignature = signature;
      location.assign(url);
    });
  }

  function fail(write, refusal) {
    if (lastSignature === write.signature) lastSignature = undefined;
    if (write.quiet) return;
    const again = (override) => {
      if (override) write.values.set(override, "true");
      enqueue(write);
    };
    const form = current(write.form);
    if (form) htmx.trigger(form, "refused", { write, ...refusal });
    feedback.failure(refusal, { form, picker: current(write.picker), again, key: write.signature });
  }

  function refresh(part, url, select) {
    outdated.set(part.id || part, { part, url, select });
    if (!queue.length) refreshOutdated();
  }

  function refreshOutdated() {
    for (const [key, wish] of outdated) fetchPart(key, wish);
    outdated.clear();
    showBusy();
  }

  async function fetchPart(key, wish) {
    refreshing.set(key, wish);
    const answer = await ask(wish.url);
    await clickEnded;
    if (refreshing.get(key) !== wish) return;
    refreshing.delete(key);
    const part = current(wish.part);
    if (!answer.ok) feedback.failure(answer, { again: () => refresh(wish.part, wish.url, wish.select), key });
    else if (part) swap(part, answer.body, "outerHTML", wish.select);
    showBusy();
  }

  function showBusy() {
    document.getElementById("busy").classList.toggle("htmx-request", isBusy());
    if (isBusy()) return;
    lastSignature = undefined;
    for (const resolve of idlers.splice(0)) resolve(!hasFailed);
  }

  function writeOf({ elt: source, target, requestConfig: { path, formData, headers, triggeringEvent } }) {
    const { "Content-Type": _setByFetch, ...others } = headers;
    const form = source.closest("form");
    const choice = triggeringEvent?.submitter?.closest(".picker")?.querySelector("input");
    const content = JSON.stringify([path, [...formData].filter(([name]) => name !== "typed")], (_key, value) =>
      value instanceof File ? [value.name, value.lastModified] : value);
    return {
      url: path,
      values: formData,
      headers: Object.fromEntries(Object.entries(others).filter(([, value]) => /^[ -~]+$/.test(value ?? ""))),
      content,
      signature: content,
      source,
      form,
      target,
      swap: inherited(source, "hx-swap")?.split(" ")[0] ?? "innerHTML",
      select: inherited(source, "hx-select")?.replace(/^unset$/, ""),
      picker: choice,
      typed: choice?.value,
      forgetDrafts: form && drafts.taken(form),
      isInDialog: Boolean(source.closest("#dialog")),
      wantsReload: Boolean(source.closest("[data-reload]")),
    };
  }

  // On the window, so that a page's own listeners come first.
  window.addEventListener("htmx:beforeRequest", (event) => {
    const { elt, target, xhr, requestConfig } = event.detail;
    if (event.defaultPrevented) return;
    const opensDialog = target.id === "dialog-body" && !target.closest("[open]");
    if (requestConfig.verb === "get" || elt.getAttribute("hx-sync")?.endsWith("replace")) {
      const answered = new Promise((resolve) => xhr.addEventListener("loadend", () => resolve(xhr.status === 200)));
      if (opensDialog) typeahead.until(answered);
      return;
    }
    event.preventDefault();
    const write = writeOf(event.detail);
    if (write.signature === lastSignature) return;
    if (write.form) feedback.clear(write.form);
    htmx.trigger(elt, "queued");
    const answered = enqueue(write);
    const endsTyping = requestConfig.triggeringEvent?.type === "submit" && isField(document.activeElement);
    if (opensDialog) typeahead.until(answered.then(({ ok }) => ok));
    else if (endsTyping && !write.picker) typeahead.until(idle());
  });

  // Leaving the page would drop the writes that wait.
  window.addEventListener("beforeunload", (event) => queue.length > 0 && event.preventDefault());
  window.addEventListener("click", (event) => {
    const link = event.target.closest("a[href]");
    if (!link || !queue.length || event.defaultPrevented || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    idle().then((succeeded) => succeeded && location.assign(link.href));
  });

  function write(url, values = {}, { quiet } = {}) {
    const sent = new URLSearchParams(values);
    return enqueue({ url, values: sent, content: `${url}?${sent}`, signature: Symbol(), quiet });
  }

  return { ask, write, refresh, idle, isBusy };
})();
