// The deck. Cards are fetched ahead, so an answer shows the next one at once; answers are sent in
// order behind it. Only the curator's own key changes the card, so none can land on an unseen one.
(() => {
  const AHEAD = 5;
  const PAUSE_MS = 400;
  let deck;
  let sending = Promise.resolve();
  let unsent = 0;

  class Deck {
    constructor(root) {
      this.root = root;
      this.slots = [];
      this.answered = [];
      this.at = 0;
      this.take(this.part("stage"));
      this.show(0);
    }

    part(name) {
      return this.root.querySelector(`[data-${name}]`);
    }

    get card() {
      return this.slots[this.at]?.card;
    }

    take(fragment) {
      const known = new Set(this.slots.map((slot) => slot.identity));
      for (const card of fragment.querySelectorAll(".question")) {
        const { identity, url } = card.dataset;
        if (!known.has(identity)) this.slots.push({ card, identity, url, done: false });
      }
      this.more = fragment.querySelector("[data-more]")?.dataset.more;
    }

    async load(url) {
      try {
        const response = await fetch(url, { headers: { "HX-Request": "true" } });
        if (response.ok) return Object.assign(document.createElement("template"), { innerHTML: await response.text() }).content;
        return response.status === 404 ? new DocumentFragment() : null;
      } catch {
        return null;
      }
    }

    async fetchAhead() {
      if (this.fetching || this.broken || !this.more || this.slots.length - this.at > AHEAD) return;
      this.fetching = true;
      const fragment = await this.load(this.more);
      this.fetching = false;
      this.broken = !fragment;
      const wasWaiting = this.at === this.slots.length;
      if (fragment) this.take(fragment);
      wasWaiting ? this.show(this.at) : this.fetchAhead();
    }

    // A card that was answered is shown as it is now.
    async refresh(slot) {
      const hidden = slot.card;
      slot.card = null;
      await sending;
      const fragment = slot.done ? await this.load(slot.url) : null;
      slot.card ??= fragment?.querySelector(".question") ?? hidden;
      if (this.slots[this.at] === slot) this.show(this.at);
    }

    show(index) {
      if (!this.root.isConnected) return;
      const hadFocus = document.activeElement === document.body || this.part("stage").contains(document.activeElement);
      this.at = index;
      const { card } = this;
      const atEnd = index === this.slots.length;
      this.part("stage").replaceChildren(...(card ? [card] : []));
      this.part("finished").hidden = !atEnd || Boolean(this.more);
      this.part("broken").hidden = !(atEnd && this.broken);
      this.part("loading").hidden = Boolean(card) || (atEnd && (!this.more || this.broken));
      if (card) htmx.process(card);
      if (hadFocus || this.root.contains(document.activeElement)) (card ?? this.part("finished")).focus({ preventScroll: true });
      if (this.root.getBoundingClientRect().top < 0) this.root.scrollIntoView();
      this.update();
      this.fetchAhead();
    }

    update() {
      if (!this.part("progress")) return;
      const done = this.slots.filter((slot) => slot.done).length;
      const total = this.more ? Math.max(Number(this.root.dataset.total), this.slots.length) : this.slots.length;
      Object.assign(this.root.querySelector("progress"), { max: total, value: done });
      this.part("progress").textContent = this.root.dataset.position.replace("%(done)s", done).replace("%(left)s", total - done);
      const possible = { back: this.at > 0, undo: this.answered.length > 0, retry: true };
      for (const button of this.root.querySelectorAll("[data-do]")) {
        button.ariaDisabled = String(!(possible[button.dataset.do] ?? this.card));
      }
      const label = this.part("binds");
      if (label) label.textContent = this.card && butlerCard.binds(this.card) ? label.dataset.binds : label.dataset.passes;
    }

    // On to the first open card, which is one whose answer failed if there is such a one.
    advance() {
      const open = this.slots.findIndex((slot) => !slot.done);
      this.show(open < 0 ? this.slots.length : open);
    }

    answer(decision) {
      const slot = this.slots[this.at];
      const { card } = this;
      const values = butlerCard.answer(card, decision);
      slot.done = true;
      card.querySelector("[data-unsaved]").hidden = true;
      if (decision !== "confirm" || butlerCard.binds(card) || values.has("rejected")) {
        const given = { slot, card };
        slot.isSent = this.hasAnswered = true;
        this.answered.push(given);
        this.send(async () => {
          const { failure, undo } = await this.post(card.dataset.answer, values);
          given.undo = undo;
          if (failure !== undefined) this.bringBack(given, failure);
        });
      }
      this.advance();
    }

    bringBack(given, failure) {
      const notice = given.card.querySelector("[data-unsaved]");
      notice.hidden = false;
      notice.lastElementChild.textContent = failure;
      this.answered = this.answered.filter((other) => other !== given);
      Object.assign(given.slot, { card: given.card, done: false, isSent: false });
      this.at === this.slots.length ? this.advance() : this.update();
    }

    send(job) {
      unsent += 1;
      this.root.ariaBusy = "true";
      sending = sending.then(job).finally(() => (this.root.ariaBusy = String(--unsent > 0)));
    }

    // Through htmx, so that the toast and any error appear as they do everywhere.
    async post(url, values) {
      const source = document.querySelector("[data-wire]");
      const result = { failure: "" };
      const heard = new AbortController();
      const listen = (name, listener) => source.addEventListener(name, ({ detail }) => listener(detail), { signal: heard.signal });
      listen("announce", (toast) => (result.undo = toast.url));
      listen("htmx:afterRequest", ({ successful, xhr }) => {
        const isPlain = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
        result.failure = successful ? undefined : isPlain ? xhr.responseText : "";
      });
      await htmx.ajax("POST", url, { source, values, swap: "none" }).catch(() => {});
      heard.abort();
      return result;
    }

    // Keys typed before a card has arrived are dropped, and so are those that run on from them:
    // otherwise the rest of a name meant for a picker would be taken as commands.
    isTypedBlind({ key, timeStamp }) {
      if (key.length > 1 && key !== "Enter") return false;
      const isBlind = !this.part("loading").hidden || timeStamp < this.deafUntil;
      if (isBlind) this.deafUntil = timeStamp + PAUSE_MS;
      return isBlind;
    }

    act(name) {
      if (name === "undo") this.undo();
      else if (name === "back") this.back();
      else if (name === "retry") {
        this.broken = false;
        this.show(this.at);
      } else if (!this.card) return;
      else if (name !== "skip") this.answer(name);
      else {
        this.slots[this.at].done = true;
        this.advance();
      }
    }

    back() {
      const slot = this.slots[this.at - 1];
      if (!slot) return;
      if (slot.isSent && slot.card) this.refresh(slot);
      this.show(this.at - 1);
    }

    undo() {
      const given = this.answered.pop();
      if (!given) return;
      Object.assign(given.slot, { card: given.card, done: false, isSent: this.answered.some(({ slot }) => slot === given.slot) });
      this.send(() => given.undo && this.post(given.undo, {}));
      this.show(this.slots.indexOf(given.slot));
    }
  }

  const digitOf = ({ key, code, shiftKey }) => (/^[1-9]$/.test(key) ? key : shiftKey && /^Digit([1-9])$/.exec(code)?.[1]);

  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (!deck || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    if (document.querySelector("dialog[open]") || target.closest(".options")) return;
    if (target.matches("textarea, select, input:not([type=checkbox])")) return;
    if (key === "Enter" && target.matches("a, button, summary")) return;
    if (deck.isTypedBlind(event)) return event.preventDefault();
    const digit = digitOf(event);
    const move = { ArrowLeft: "back", ArrowRight: "skip", u: deck.hasAnswered && "undo" }[key];
    // A key that is held down must not run through the deck.
    const isHeld = event.repeat && (digit || move || deck.root.querySelector(`[data-key="${CSS.escape(key)}"]`));
    if (!(isHeld || digit || move)) return;
    event.preventDefault();
    if (isHeld) return;
    if (move) deck.act(move);
    else if (deck.card) butlerCard.press(deck.card, digit, digit !== key);
  });

  document.addEventListener("click", (event) => {
    const button = event.target.closest("#deck [data-do]");
    const isLastUndo = event.target.closest("[data-revert]")?.getAttribute("hx-post") === (deck?.answered.at(-1)?.undo ?? null);
    if (isLastUndo) {
      event.stopPropagation();
      deck.act("undo");
    }
    // The second half of a double click would answer the next card.
    else if (button && event.detail < 2) deck.act(button.dataset.do);
  }, true);

  document.addEventListener("ticked", () => deck.update());
  window.addEventListener("beforeunload", (event) => unsent > 0 && event.preventDefault());

  function start() {
    const root = document.getElementById("deck");
    if (root && root !== deck?.root) deck = new Deck(root);
  }
  start();
  htmx.onLoad(start);
})();
