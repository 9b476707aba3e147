// The look back at a finished game, one turn at a time.
import { ask, coalesced } from "../api.js";
import { Board } from "../board.js";
import { button, fill, h, parameter, setAddress } from "../dom.js";
import { openDialog } from "../messages.js";
import { stepper } from "../stepper.js";
import { prose } from "../tile.js";

/** @import { Prose, Start, Step } from "../types.js" */
/** @import { Sitting } from "./types.js" */
/** @typedef {{seat: number, label: string, words: Prose, larger: string, refusals: {reading: string, why: Prose}[]}} PastTurn */

/** @param {Start} start @param {Sitting} sitting */
export async function lookBack(start, sitting) {
  /** @type {{turns: PastTurn[], people: {seat: number, name: string}[]}} */
  const { turns, people } = await ask("games/turns", sitting);
  if (turns.length === 0) throw new Error("The game ended before anybody had a turn.");
  const board = new Board();
  const heading = h("p", { "aria-live": "polite" });
  const remarks = h("div", { class: "stack tight" });
  const slider = h("input", { type: "range", min: 1, max: turns.length, value: parameter("turn"), "aria-label": "Turn", oninput: () => draw() });

  const draw = coalesced(async () => {
    const number = Number(slider.value) - 1;
    const { picture, showsRack, steps } = await ask("games/turn", { ...sitting, number });
    const { label, words, larger, refusals } = turns[number];
    setAddress({ turn: String(number + 1) });
    board.order.sort(picture.rack, "suit");
    board.show(picture);
    board.rack.hidden = !showsRack;
    fill(heading, h("b", {}, `${label}. `), prose(words));
    fill(
      remarks,
      larger && h("div", { class: "row banner" }, h("span", { class: "grow" }, `The player could have laid ${larger}.`), button("Show it", () => showPlay(steps))),
      refusals.map(({ reading, why }) => h("p", { class: "banner bad" }, h("b", {}, `${reading} would refuse this. `), prose(why))),
    );
  });

  /** @param {number} number */
  function goTo(number) {
    slider.value = String(number);
    slider.scrollIntoView({ block: "nearest" });
    return draw();
  }

  /** @param {(turn: PastTurn) => unknown} isWanted @param {string} ifNone */
  function links(isWanted, ifNone) {
    const found = turns.flatMap((turn, at) => (isWanted(turn) ? button(turn.label, () => goTo(at + 1), { class: "small" }) : []));
    return found.length > 0 ? h("div", { class: "row" }, found) : h("p", { class: "faint" }, ifNone);
  }

  const learn = async (/** @type {number} */ seat) => {
    await ask("runs/start", { kind: "learn", record: sitting.game, seat: seat + 1 });
    location.assign("simulate");
  };
  const personal = people.map(({ seat, name }) =>
    h(
      "section",
      { class: "card stack" },
      h("h2", {}, `${name}: turns with a larger play`),
      links((turn) => turn.seat === seat && turn.larger, "No larger play was found in any turn."),
      !start.isGuest && h("div", {}, button("Make a bot that plays like this", () => learn(seat))),
    ),
  );
  const readings = h(
    "section",
    { class: "card stack" },
    h("h2", {}, "Turns that another joker reading would refuse"),
    links((turn) => turn.refusals.length, "There were none."),
  );
  const step = (/** @type {string} */ label, /** @type {number} */ by) => button(label, () => goTo(Number(slider.value) + by));
  const controls = h("div", { class: "row" }, step("Back", -1), slider, step("Next", 1));
  const caution = h("p", { class: "faint" }, "A larger play is not always a better one: keeping tiles can pay.");
  await draw();
  return h(
    "div",
    { class: "afterwards" },
    h("div", { class: "stack" }, h("h1", {}, "Look back at the game"), controls, heading, board.table, board.rack, remarks),
    h("div", { class: "stack" }, personal, caution, readings),
  );
}

/** @param {Step[]} steps */
function showPlay(steps) {
  openDialog("The larger play", stepper(steps, null), { isWide: true });
}
