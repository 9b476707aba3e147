// Draws a document, such as a rule sheet or a report, from the blocks of `documents/tree.py`.
import { classes, h, withCode } from "./dom.js";
import { melds } from "./tile.js";

/** @typedef {{type: string} & Record<string, any>} Block */
/** @typedef {(block: Block, level: number) => Node} Drawer */

/** @param {Block} document */
export function drawDocument({ title, lead, summary, blocks }) {
  const heading = [h("h2", {}, title), lead && h("p", { class: "faint" }, lead)];
  return h("article", { class: "document" }, heading, drawAll([...summary, ...blocks], 3));
}

/** @param {Block} block */
export function drawBlock(block, level = 3) {
  return DRAWERS[block.type](block, level);
}

/** @param {Block[]} blocks @param {number} level */
function drawAll(blocks, level) {
  return blocks.map((block) => drawBlock(block, level));
}

/** @param {string} text @param {number} level */
function heading(text, level) {
  return h(level === 3 ? "h3" : "h4", {}, text);
}

/** @param {Block} item */
function bullet(item) {
  return h(
    "li",
    { class: classes({ starred: item.is_starred, detail: item.is_detail }) },
    withCode(item.text.replace("are marked *", "are marked ★")),
    item.mark && h("span", { class: "faint" }, ` ${item.mark}`),
    item.sample.length > 0 && melds(item.sample),
    item.rows.length > 0 && table(item.rows, () => false, false),
    item.code.length > 0 && h("pre", {}, item.code.join("\n")),
  );
}

/** @param {string[][]} rows @param {(column: number) => boolean} isFigure @param {boolean} hasHeading */
function table(rows, isFigure, hasHeading) {
  const lines = rows.map((cells, row) => {
    const tag = hasHeading && row === 0 ? "th" : "td";
    return h("tr", {}, cells.map((cell, column) => h(tag, { class: isFigure(column) && "figure" }, cell)));
  });
  return h("div", { class: "scrolls", tabindex: hasHeading && 0 }, h("table", {}, lines));
}

/** @param {[string, (string | Node)[]][]} rows Each label, with its value. */
export function facts(rows) {
  return h("dl", { class: "facts" }, rows.flatMap(([label, value]) => [h("dt", {}, label), h("dd", {}, value)]));
}

/** @type {Record<string, Drawer>} */
const DRAWERS = {
  Section: ({ title, blocks, kind }, level) =>
    h("section", { class: kind === "small" ? "small-print" : kind }, heading(title, level), h("div", {}, drawAll(blocks, level + 1))),
  Paragraph: ({ text }) => h("p", {}, withCode(text)),
  Notes: ({ texts }) =>
    h("div", {}, texts.map((/** @type {string} */ text) => h("p", { class: "faint" }, withCode(text.replace(/^\* /, "★ "))))),
  Bullets: (block, level) => h("div", {}, block.heading && heading(block.heading, level), h("ul", {}, block.bullets.map(bullet))),
  Figures: ({ rows, text_columns }) => table(rows, (column) => !text_columns.includes(column), true),
  Facts: ({ rows }) => {
    const part = (/** @type {string | Block} */ each) => (typeof each === "string" ? each : melds(each.melds));
    return facts(rows.map((/** @type {[string, (string | Block)[]]} */ [label, value]) => [label, value.map(part)]));
  },
  Code: ({ text }) => h("pre", {}, text),
  Card: (card) => {
    const sign = card.is_legal ? "✓" : "✗";
    const mark = card.mark && h("b", { class: card.is_legal ? "yes" : "no" }, `${sign} ${card.mark}. `);
    const note = h("p", { class: "faint" }, card.note);
    return h("div", { class: "example stack tight" }, h("p", {}, mark, card.title), drawBlock(card.facts), note);
  },
  Plot: ({ svg, description }) => h("img", { alt: description, src: `data:image/svg+xml,${encodeURIComponent(svg)}` }),
  TwoColumns: ({ blocks }, level) => h("div", { class: "columns" }, drawAll(blocks, level)),
  OnPage: ({ blocks }, level) => h("div", {}, drawAll(blocks, level)),
};
