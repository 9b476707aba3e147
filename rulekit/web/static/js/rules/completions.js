// The list of words that could finish what is being typed.
import { fill, h } from "../dom.js";

/** @typedef {{typed: string, words: {word: string, meaning: string}[]}} Offer */

export class Completions {
  /** @type {Offer} */
  offer = { typed: "", words: [] };
  /** The word that the arrow keys have reached. Until then, Enter still begins a new line. */
  chosen = -1;
  element = h("ul", { class: "completions", id: "completions", role: "listbox", "aria-label": "Suggestions", hidden: true });

  /** @param {HTMLTextAreaElement} area */
  constructor(area) {
    this.area = area;
    area.addEventListener("keydown", (event) => this.#onKey(event));
    area.addEventListener("blur", () => this.hide());
    area.addEventListener("click", () => this.hide());
    this.element.addEventListener("mousedown", (event) => event.preventDefault()); // the text area keeps the focus
  }

  /** @param {Offer} offer @param {{left: number, top: number}} corner */
  show(offer, corner) {
    this.offer = offer;
    this.chosen = -1;
    this.#draw();
    const room = this.area.clientWidth - this.element.offsetWidth;
    this.element.style.left = `${Math.max(0, Math.min(corner.left, room))}px`;
    this.element.style.top = `${corner.top}px`;
  }

  hide() {
    this.offer = { typed: "", words: [] };
    this.chosen = -1;
    this.#draw();
  }

  #draw() {
    const items = this.offer.words.map(({ word, meaning }, at) =>
      h(
        "li",
        { id: `completion-${at}`, role: "option", "aria-selected": String(at === this.chosen), onclick: () => this.#accept(at) },
        h("code", {}, word),
        h("span", { class: "faint" }, ` ${meaning}`),
      ),
    );
    fill(this.element, items);
    this.element.hidden = items.length === 0;
    this.area.setAttribute("aria-activedescendant", items[this.chosen]?.id ?? "");
    items[this.chosen]?.scrollIntoView({ block: "nearest" });
  }

  /** @param {number} at */
  #accept(at) {
    const { typed, words } = this.offer;
    this.area.setSelectionRange(this.area.selectionEnd - typed.length, this.area.selectionEnd);
    document.execCommand("insertText", false, words[at].word); // no newer call keeps the browser's undo history
    this.hide();
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const count = this.offer.words.length;
    if (!count) return;
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      this.chosen = event.key === "ArrowDown" ? (this.chosen + 1) % count : Math.max(this.chosen - 1, 0);
      this.#draw();
    } else if ((event.key === "Tab" && !event.shiftKey) || (event.key === "Enter" && this.chosen >= 0)) {
      this.#accept(Math.max(this.chosen, 0));
    } else {
      this.hide();
      return;
    }
    event.preventDefault();
  }
}
