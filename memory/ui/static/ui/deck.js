// A deck of cards, as `components/deck.html` lays it out. Cards are fetched ahead, so an answer shows the next one
// at once. Only the curator's own key changes the card, and keys typed while one loads wait for it.
// For a card's own script, these events bubble to the document:
// - `shown`, on the card.
// - `answering`, on the card, with the `values` to send. Cancel it where the answer has nothing to save.
// - `renewed`, with the `old` card and the `card` that replaces it after a conflict.
(() => {
  const AHEAD = 5;
  const PAUSE_MS = 400;
  let deck;

  const tell = (element, name, detail) =>
    element.dispatchEvent(new CustomEvent(name, { detail, bubbles: true, cancelable: true }));

  // Null if the request failed. What is gone has no cards.
  async function load(url) {
    const { ok, status, body } = await requests.ask(url);
    if (!ok && status !== 404) return null;
    return Object.assign(document.createElement("template"), { innerHTML: body ?? "" }).content;
  }

  class Deck {
    slots = [];
    answers = [];
    at = 0;

    constructor(root) {
      this.root = root;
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
      for (const card of fragment.querySelectorAll("[data-card]")) {
        if (!known.has(card.dataset.card)) this.slots.push({ card, identity: card.dataset.card });
      }
      this.more = fragment.querySelector("[data-more]")?.dataset.more;
    }

    fetchAhead() {
      if (this.arrival || this.isBroken || !this.more || this.slots.length - this.at > AHEAD) return;
      this.arrival = load(this.more).then((fragment) => this.arrive(fragment));
    }

    arrive(fragment) {
      this.arrival = null;
      this.isBroken = !fragment;
      const wasWaiting = this.at === this.slots.length;
      if (fragment) this.take(fragment);
      if (wasWaiting) this.show(this.at);
      else this.fetchAhead();
      return !this.isBroken;
    }

    show(index) {
      if (!this.root.isConnected) return;
      const hadFocus = document.activeElement === document.body || this.root.contains(document.activeElement);
      this.at = index;
      const { card } = this;
      this.part("stage").replaceChildren(...(card ? [card] : []));
      this.part("finished").hidden = Boolean(card || this.more);
      this.part("broken").hidden = Boolean(card) || !this.isBroken;
      this.part("loading").hidden = Boolean(card || !this.more || this.isBroken);
      if (card) tell(card, "shown");
      if (hadFocus) (card ?? this.part("finished")).focus({ preventScroll: true });
      if (this.root.getBoundingClientRect().top < 0) this.root.scrollIntoView();
      this.update();
      this.fetchAhead();
      if (!card && this.arrival) typeahead.until(this.arrival);
    }

    update() {
      this.part("done").textContent = this.slots.filter((slot) => slot.isDone).length;
      const failure = this.slots.find((slot) => slot.failure)?.failure;
      this.notice("unsaved", failure);
      const possible = { back: this.at > 0, undo: this.answers.length > 0, retry: true };
      for (const button of this.root.querySelectorAll("[data-do]")) {
        button.ariaDisabled = String(!(possible[button.dataset.do] ?? this.card));
      }
    }

    notice(name, message) {
      this.part(name).hidden = !message;
      this.part(name).lastElementChild.textContent = message ?? "";
    }

    // On to the first open card, which is one whose answer failed if there is such a one.
    advance() {
      const open = this.slots.findIndex((slot) => !slot.isDone);
      this.show(open < 0 ? this.slots.length : open);
    }

    answer(decision) {
      const slot = this.slots[this.at];
      const values = new FormData(slot.card);
      values.set("decision", decision);
      Object.assign(slot, { isDone: true, failure: null });
      this.notice("not-undone", null);
      if (decision !== "skip" && tell(slot.card, "answering", { values })) {
        const answer = { slot, card: slot.card };
        answer.sent = this.send(answer, values);
        this.answers.push(answer);
        this.hasAnswered = true;
      }
      this.advance();
    }

    async send(answer, values) {
      const { slot, card } = answer;
      const { ok, status, message, toast } = await requests.write(card.dataset.answer, values, { quiet: true });
      answer.undo = toast?.url;
      if (!answer.undo) this.forget(answer);
      if (ok) return true;
      if (status === 404) {
        feedback.failure({ status, message }, {});
        return false;
      }
      const renewed = status === 409 && (await this.fetchAnew(card));
      if (renewed) tell(this.part("stage"), "renewed", { old: card, card: renewed });
      Object.assign(slot, { card: renewed || card, isDone: false, failure: message });
      if (this.card && this.slots[this.at] !== slot) this.update();
      else this.advance();
      return false;
    }

    async fetchAnew(card) {
      return (await load(card.dataset.url))?.querySelector("[data-card]");
    }

    forget(answer) {
      this.answers = this.answers.filter((other) => other !== answer);
    }

    // A card that was answered is shown as it is now.
    async back() {
      const slot = this.slots[this.at - 1];
      const answer = this.answers.findLast((given) => given.slot === slot);
      if (answer && (await answer.sent)) slot.card = (await this.fetchAnew(slot.card)) ?? slot.card;
      if (slot) this.show(this.slots.indexOf(slot));
    }

    // The card returns only once the server has undone its answer: see `reopen`.
    async undo() {
      const answer = this.answers.at(-1);
      if (!answer || !(await answer.sent) || !answer.undo) return false;
      const { ok, status, message } = await requests.write(answer.undo, {}, { quiet: true });
      const isFinal = status === 404 || status === 409;
      if (isFinal) {
        this.forget(answer);
        feedback.failure({ status, message }, {});
      }
      this.notice("not-undone", ok || isFinal ? null : message);
      return ok;
    }

    reopen(undoUrl) {
      const answer = this.answers.find(({ undo }) => undo === undoUrl);
      if (!answer) return;
      this.forget(answer);
      Object.assign(answer.slot, { card: answer.card, isDone: false });
      this.show(this.slots.indexOf(answer.slot));
    }

    // When `typeahead` has given up on a card, further keys are dropped, with those that run on from them:
    // otherwise the rest of a name meant for a picker would be taken as commands.
    isTypedBlind({ key, timeStamp }) {
      if (key.length > 1 && key !== "Enter") return false;
      const isBlind = !this.part("loading").hidden || timeStamp < this.deafUntil;
      if (isBlind) this.deafUntil = timeStamp + PAUSE_MS;
      return isBlind;
    }

    act(name) {
      if (name === "undo" || name === "back") typeahead.until(this[name]());
      else if (name === "retry") {
        this.isBroken = false;
        this.show(this.at);
      } else if (this.card) this.answer(name);
    }
  }

  // Before the listeners of a card's own script, which must leave a key alone once it is prevented.
  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (!deck?.root.isConnected || event.ctrlKey || event.metaKey || event.altKey) return;
    if (document.querySelector("dialog[open]") || isField(target) || target.closest(".options")) return;
    if (key === "Enter" && target.matches("a, button, summary")) return;
    if (deck.isTypedBlind(event)) return event.preventDefault();
    const move = { ArrowLeft: "back", ArrowRight: "skip", u: deck.hasAnswered && "undo" }[key];
    if (!move) return;
    event.preventDefault();
    if (!event.repeat) deck.act(move);
  }, true);

  document.addEventListener("click", ({ target }) => {
    const button = target.closest("#deck [data-do]");
    if (button) deck.act(button.dataset.do);
  });
  document.addEventListener("submit", (event) => event.target.matches("[data-card]") && event.preventDefault());

  // Undo in the toast does the same as the deck's own, and needs no new page.
  let isOwnUndo = false;
  document.addEventListener("written", ({ detail: { write } }) => {
    isOwnUndo = Boolean(deck?.answers.some(({ undo }) => undo === write.url));
    deck?.reopen(write.url);
  }, true);
  document.body.addEventListener("reverted", (event) => isOwnUndo && event.preventDefault());

  function start() {
    const root = document.getElementById("deck");
    if (root && root !== deck?.root) deck = new Deck(root);
  }
  document.addEventListener("DOMContentLoaded", start);
  htmx.onLoad(start);
})();
