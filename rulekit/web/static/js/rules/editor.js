// The text editor: a transparent text area over a highlighted copy, with the problems below it.
import { coalesced } from "../api.js";
import { fill, h, withCode } from "../dom.js";
import { Completions } from "./completions.js";
import { highlightedLine } from "./highlight.js";

/** @import { Offer } from "./completions.js" */
/** @import { Problem } from "./highlight.js" */

export class Editor {
  /** @type {Problem[]} */
  problems = [];
  /** What each line of the copy shows, so that a keystroke redraws only the lines that have changed. @type {string[]} */
  drawn = [];

  /**
   * @param {{keywords: string[], isReadOnly: boolean, onChange: (text: string) => void,
   *   complete: (before: string) => Promise<Offer>}} options
   */
  constructor({ keywords, isReadOnly, onChange, complete }) {
    this.keywords = keywords;
    this.copy = h("div", { class: "copy", "aria-hidden": "true" });
    this.area = h("textarea", {
      "aria-label": "The text of the variant file",
      "aria-autocomplete": "list",
      "aria-controls": "completions",
      spellcheck: "false",
      autocapitalize: "off",
      autocorrect: "off",
      readonly: isReadOnly,
    });
    this.completions = new Completions(this.area);
    this.list = h("div", { class: "problems stack tight", "aria-live": "polite" });
    const frame = h("div", { class: "editor" }, this.copy, this.area, this.completions.element);
    this.element = h("div", { class: "stack" }, frame, this.list);

    const suggest = coalesced(() => this.#suggest(complete));
    this.area.addEventListener("input", (event) => {
      this.completions.hide();
      this.#highlight();
      onChange(this.area.value);
      const typed = event instanceof InputEvent ? (event.data ?? "") : "";
      if (typed.length === 1 || (event instanceof InputEvent && event.isComposing)) suggest();
    });
  }

  /** @param {string} text */
  setText(text) {
    if (text !== this.area.value) this.area.value = text;
    this.#highlight();
  }

  /** @param {Problem[]} problems */
  showProblems(problems) {
    this.problems = problems;
    this.#highlight();
    const items = problems.map((problem) => this.#item(problem));
    fill(this.list, items.length > 0 ? items : h("p", { class: "banner good" }, "✓ No problems were found in the text."));
  }

  /** Put the cursor at a line and a column, which count from 1. @param {number} line */
  goTo(line, column = 1, width = 0) {
    const earlier = this.area.value.split("\n").slice(0, line - 1);
    const offset = earlier.reduce((sum, text) => sum + text.length + 1, 0) + column - 1;
    this.area.focus({ preventScroll: true });
    this.area.setSelectionRange(offset, offset + width);
    this.copy.children[line - 1]?.scrollIntoView({ block: "center" });
  }

  /** @param {Problem} problem */
  #item({ severity, message, fix, line, column, width, elsewhere }) {
    const where = line ? ` in line ${line}` : elsewhere && ` in ${elsewhere}`;
    const onclick = () => line && this.goTo(line, column, width);
    return h(
      "button",
      { type: "button", class: severity === "error" ? "problem banner bad" : "problem banner", onclick },
      h("b", {}, `${severity === "error" ? "Error" : "Warning"}${where}: `),
      withCode(message),
      fix && h("span", {}, withCode(fix)),
    );
  }

  #highlight() {
    const lines = this.area.value.split("\n");
    const drawn = lines.map((text, row) => {
      const problem = this.problems.find((each) => each.line === row + 1);
      const summary = JSON.stringify([text, problem]);
      if (summary !== this.drawn[row]) {
        const line = highlightedLine(text, this.keywords, problem);
        if (row < this.copy.children.length) this.copy.children[row].replaceWith(line);
        else this.copy.append(line);
      }
      return summary;
    });
    while (this.copy.children.length > lines.length) this.copy.lastChild?.remove();
    this.drawn = drawn;
  }

  /** @param {(before: string) => Promise<Offer>} complete */
  async #suggest(complete) {
    const before = () => this.area.value.slice(0, this.area.selectionEnd);
    const asked = before();
    const isWorthAsking = /([\w.]|[:=] |\bextends )$/.test(asked);
    if (!isWorthAsking) return;
    const offer = await complete(asked);
    if (asked !== before() || document.activeElement !== this.area) return;
    const rows = asked.split("\n");
    const line = /** @type {HTMLElement} */ (this.copy.children[rows.length - 1]);
    const columns = (rows.at(-1) ?? "").length - offer.typed.length;
    const letterWidth = 0.6 * parseFloat(getComputedStyle(line).fontSize);
    this.completions.show(offer, { left: line.offsetLeft + columns * letterWidth, top: line.offsetTop + line.offsetHeight });
  }
}
