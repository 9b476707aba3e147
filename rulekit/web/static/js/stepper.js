// Shows a play one move at a time.
import { Board } from "./board.js";
import { button, fill, h } from "./dom.js";
import { prose } from "./tile.js";

/** @import { Step } from "./types.js" */

/** @param {Step[]} steps The first is the picture before any move. @param {HTMLElement | null} accept The button that makes the play. */
export function stepper(steps, accept) {
  const board = new Board();
  const words = h("p", { "aria-live": "polite" });
  const controls = h("div", { class: "row" });

  /** @param {number} at */
  function show(at) {
    const last = steps.length - 1;
    board.order.sort(steps[at].picture.rack, "suit");
    board.show(steps[at].picture);
    fill(words, at > 0 && h("b", {}, `Move ${at} of ${last}. `), prose(steps[at].words));
    fill(
      controls,
      button("Back", () => show(at - 1), { disabled: at === 0 }),
      button("Next move", () => show(at + 1), { disabled: at === last, class: "primary" }),
      h("span", { class: "grow" }),
      accept,
    );
  }

  show(0);
  return h("div", { class: "stack stepper" }, controls, words, board.table, board.rack);
}
