// The file's examples, each marked as passing or not.
import { drawBlock } from "../document.js";
import { button, h, withCode } from "../dom.js";

/** @import { Block } from "../document.js" */
/** @typedef {{title: string, content: Record<string, string>, line: number, failure: string, card: Block | null}} Example */

/** @param {Example[]} examples @param {(line: number) => void} goToLine @param {(example: Example) => unknown} remove */
export function exampleList(examples, goToLine, remove) {
  const about = "An example is a turn with the verdict that you expect. It passes if your rules give that verdict.";
  const howToAdd = h("p", {}, "To add one, make the turn on the ", h("a", { href: "judge" }, "Judge"), " screen.");
  const failingFirst = examples.toSorted((a, b) => Number(!a.failure) - Number(!b.failure));
  const items = failingFirst.map((example) => {
    const { title, line, failure, card } = example;
    return h(
      "section",
      { class: "stack tight" },
      h(
        "div",
        { class: failure ? "row banner bad" : "row banner good" },
        h("p", { class: "grow" }, h("b", {}, failure ? "✗ This example fails. " : "✓ This example passes: your rules do what it expects."), withCode(failure)),
        button(`Line ${line}`, () => goToLine(line), { class: "small" }),
        button("Remove", () => remove(example), { class: "small", "aria-label": `Remove the example ${title}` }),
      ),
      card ? drawBlock(card) : h("p", {}, title),
    );
  });
  return [h("p", {}, about), howToAdd, ...items];
}
