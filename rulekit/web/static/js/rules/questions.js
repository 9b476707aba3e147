// The joker questions, which find a family's joker rules from their verdicts on a few turns.
import { ask } from "../api.js";
import { facts } from "../document.js";
import { button, fill, h, withCode } from "../dom.js";
import { melds } from "../tile.js";

/** @import { Face } from "../types.js" */
/** @import { OpenFile } from "./file.js" */
/** @import { Edit } from "./screen.js" */

/** @param {OpenFile} file @param {Edit} edit */
export function jokerQuestions(file, edit) {
  const element = h("div", { class: "card stack question", "aria-live": "polite" });
  let asked = file.request; // the questions depend on the text, so they stay with the text as it was at the start

  function introduce() {
    const begin = () => {
      asked = file.request;
      return show([]);
    };
    fill(
      element,
      h("h2", {}, "How do you play with jokers?"),
      h("p", {}, "You will see up to ten small turns by a player who has opened. Say whether you would allow each one, and Rulekit writes down the joker rules that fit your answers."),
      h("div", {}, button("Start the questions", begin, { class: "primary", "data-key": "first" })),
    );
  }

  /** @param {(boolean | null)[]} answers */
  async function show(answers) {
    element.inert = true;
    element.append(h("p", { class: "faint" }, "Choosing a question…"));
    try {
      const { rows, most, summary } = await ask("questions/next", { ...asked, answers });
      const back = button("Back", () => (answers.length > 0 ? show(answers.slice(0, -1)) : introduce()));
      fill(element, rows ? question(answers, rows, most, back) : ending(answers, summary, back));
    } catch (failure) {
      introduce();
      throw failure;
    } finally {
      element.inert = false;
      element.querySelector("button")?.focus({ preventScroll: true });
    }
  }

  /** @param {(boolean | null)[]} answers @param {{label: string, melds: Face[][]}[]} rows @param {number} most @param {Node} back */
  function question(answers, rows, most, back) {
    const answer = (/** @type {string} */ label, /** @type {boolean | null} */ value) => button(label, () => show([...answers, value]));
    return [
      h("h2", {}, `Question ${answers.length + 1} of at most ${most}`),
      facts(rows.map((row) => [row.label[0].toUpperCase() + row.label.slice(1), [melds(row.melds)]])),
      h("p", {}, "Would you allow this turn?"),
      h("div", { class: "row" }, answer("Yes", true), answer("No", false), answer("Not sure", null), h("span", { class: "grow" }), back),
    ];
  }

  /** @param {(boolean | null)[]} answers @param {string} summary @param {Node} back */
  function ending(answers, summary, back) {
    async function apply() {
      if (file.text !== asked.text) {
        introduce();
        throw new Error("The text has changed since the questions began, so please answer them again.");
      }
      if (await edit("questions/apply", { answers }, "Your joker rules were written down.")) introduce();
    }
    const controls = h("div", { class: "row" }, button("Use these joker rules", apply, { class: "primary" }), back);
    return [h("h2", {}, "Your joker rules"), h("p", {}, withCode(summary)), controls];
  }

  introduce();
  return element;
}
