// The verdict of each variant on a turn.
import { h } from "../dom.js";
import { melds, prose } from "../tile.js";

/** @import { Face, Prose } from "../types.js" */
/**
 * @typedef {object} Verdict
 * @property {string} variant
 * @property {string} title
 * @property {string} source
 * @property {boolean | null} legal It is null if the variant cannot judge the position.
 * @property {Prose} why
 * @property {Prose[]} notes
 * @property {{name: string, at: string, line: string} | null} [rule]
 * @property {Face[][]} melds
 * @property {number[]} marked
 */

/** Return the verdicts in one sentence. @param {Verdict[]} verdicts */
export function summary(verdicts) {
  const judged = verdicts.filter((each) => each.legal !== null);
  const allowing = judged.filter((each) => each.legal).length;
  if (judged.length === 0) return h("p", { class: "banner" }, prose(verdicts[0].why));
  const all = judged.length === 1 ? judged[0].variant : `all ${judged.length} variants`;
  if (allowing === judged.length) return h("p", { class: "banner good" }, `✓ This turn is allowed by ${all}.`);
  if (allowing === 0) return h("p", { class: "banner bad" }, `✗ This turn is refused by ${all}.`);
  const fewAllow = allowing < judged.length / 2;
  const few = new Intl.ListFormat("en").format(judged.filter((each) => each.legal === fewAllow).map((each) => each.variant));
  const split = fewAllow ? `This turn is allowed only by ${few}.` : `This turn is refused only by ${few}.`;
  return h("p", { class: "banner" }, `It depends on the rules. ${split}`);
}

/** @param {Verdict} verdict */
export function verdictCard({ variant, title, source, legal, why, notes, rule, melds: atFault }) {
  let [style, mark] = ["", h("span", {}, "Cannot tell")];
  if (legal === true) [style, mark] = ["legal", h("span", { class: "yes" }, "✓ Allowed")];
  if (legal === false) [style, mark] = ["illegal", h("span", { class: "no" }, "✗ Refused")];
  return h(
    "section",
    { class: `verdict stack tight ${style}`, "aria-label": variant },
    h("h3", {}, h("span", {}, variant), mark),
    why.length > 0 && h("p", {}, prose(why)),
    atFault.length > 0 && melds(atFault),
    notes.map((note) => h("p", {}, prose(note))),
    rule && h("p", { class: "faint" }, "The rule is ", h("code", {}, rule.name === "forbid" ? rule.line : rule.name), `, in ${rule.at}.`),
    h("p", { class: "faint" }, [title !== variant && title, source && `Source: ${source}`].filter(Boolean).join(". ")),
  );
}
