// A long list under headings, with a box to search it.
import { fill, h } from "../dom.js";

/** @typedef {{heading: string, element: HTMLElement}} Item */

export class SearchableList {
  /** @type {Item[]} */
  items = [];
  /** The section of each heading. It is kept, so that its rows stay in place. @type {Map<string, {element: HTMLElement, rows: HTMLElement}>} */
  sections = new Map();

  /** @param {string} introduction @param {string} label */
  constructor(introduction, label) {
    this.search = h("input", { type: "search", placeholder: label, "aria-label": label, oninput: () => this.show(this.items) });
    this.list = h("div", { class: "stack" });
    this.element = h("div", { class: "card stack" }, h("p", {}, introduction), this.search, this.list);
  }

  /** @param {Item[]} items */
  show(items) {
    this.items = items;
    const words = this.search.value.toLowerCase().replace("color", "colour").split(/\s+/);
    const fits = (/** @type {Item} */ { heading, element }) =>
      words.every((word) => `${heading} ${element.textContent}`.toLowerCase().includes(word));
    const found = items.filter(fits);
    const sections = [...new Set(found.map((item) => item.heading))].map((heading) => {
      const section = this.sections.get(heading) ?? newSection(heading);
      this.sections.set(heading, section);
      fill(section.rows, found.filter((item) => item.heading === heading).map((item) => item.element));
      return section.element;
    });
    fill(this.list, sections.length > 0 ? sections : h("p", { class: "faint" }, "Nothing here has those words."));
  }
}

/** @param {string} heading */
function newSection(heading) {
  const rows = h("div");
  return { element: h("section", { class: "stack tight" }, h("h2", {}, heading), rows), rows };
}
