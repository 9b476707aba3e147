// One game, as one seat sees it.
import { ask } from "../api.js";
import { Board, RACK } from "../board.js";
import { drawDocument } from "../document.js";
import { button, fill, h, setAddress, withCode } from "../dom.js";
import { openDialog, tell } from "../messages.js";
import { RackOrder } from "../rack-order.js";
import { stepper } from "../stepper.js";
import { prose } from "../tile.js";
import { actionButton } from "./actions.js";
import { addressOf } from "./address.js";
import { follow } from "./connection.js";
import { lines, logItems, result, scoreTable, seats } from "./parts.js";
import { showPeople } from "./people.js";

/** @import { Start } from "../types.js" */
/** @import { Refusal, Sitting, Turn, View } from "./types.js" */

export class GameScreen {
  /** @type {View | null} */
  view = null;
  /** Why the last command was refused. @type {Refusal | null} */
  refusal = null;
  trouble = "";
  /** When the time of the turn runs out, as `performance.now` counts. @type {number | null} */
  deadline = null;

  seats = h("div", { class: "seats", role: "list", "aria-label": "Players" });
  lines = h("div", { class: "row facts-of-game" });
  ending = h("section", { class: "ending card stack", "aria-label": "Result", hidden: true });
  latest = h("p", { class: "latest" });
  prompt = h("div", { class: "grow", role: "status" }, "Joining the game…");
  clock = h("b", { class: "clock", role: "timer" });
  promptBar = h("div", { class: "prompt banner row" }, this.prompt, this.clock);
  actions = h("div", { class: "actions row" });
  side = h("div", { class: "stack tight" });
  log = h("ul", { class: "log card", "aria-label": "Log", tabindex: 0 });

  /** @param {Start} start @param {Sitting} sitting */
  constructor(start, sitting) {
    this.start = start;
    this.sitting = sitting;
    const order = new RackOrder(`order/${start.folderId}/${location.pathname}/${sitting.game}/${sitting.seat}`);
    this.board = new Board({ onGesture: (gesture) => this.#send({ kind: "move", gesture }), onSelect: () => this.#drawActions() }, order);
    const { table, rack, tools } = this.board;
    this.element = h(
      "div",
      { class: "play" },
      h("h1", { class: "unseen" }, "Play"),
      h("div", { class: "table" }, this.seats, this.lines, this.ending, table, this.latest, this.promptBar, rack, tools, this.actions),
      h("aside", {}, this.side, this.log),
    );
    follow(sitting, { onView: (view) => this.#show(view), onTrouble: (message) => this.#setTrouble(message) });
    setInterval(() => this.#drawClock(), 250);
  }

  /** @param {object} command */
  async #send(command, revision = this.view?.revision) {
    this.element.setAttribute("aria-busy", "true");
    try {
      const { view, refusal } = await ask("games/command", { ...this.sitting, command, revision: revision ?? -1 });
      this.#show(view);
      this.refusal = refusal;
      this.#draw();
    } finally {
      this.element.removeAttribute("aria-busy");
    }
  }

  /** @param {string} message */
  #setTrouble(message) {
    if (message === this.trouble) return;
    this.trouble = message;
    this.#drawPrompt();
  }

  /** @param {View} view */
  #show(view) {
    const before = this.view;
    if (before && view.stamp < before.stamp) return;
    this.view = view;
    if (view.revision !== before?.revision) this.refusal = null;
    this.deadline = view.secondsLeft === null ? null : performance.now() + 1000 * view.secondsLeft;
    const isNewDeal = before ? before.ending && !view.ending : this.board.order.names.length === 0;
    if (isNewDeal) this.board.order.sort(view.picture.rack, "suit");
    const news = view.log.filter((entry) => before && entry.isNews && entry.number > (before.log.at(-1)?.number ?? -1));
    if (news.length > 0) tell(news.map((entry) => entry.words.map((part) => (typeof part === "string" ? part : part.spoken)).join("")).join(" "));
    document.title = `${view.turn ? "Your turn" : "Play"} · Rulekit`;
    this.#draw();
    if (!before) this.element.scrollIntoView({ block: "end" });
  }

  #draw() {
    const view = /** @type {View} */ (this.view);
    const { board } = this;
    board.show(view.picture, { isTableLocked: !view.turn?.mayMove, marked: this.refusal?.marked, fresh: view.fresh });
    board.rack.hidden = board.tools.hidden = view.ending !== null;
    this.ending.hidden = view.ending === null;
    fill(this.ending, view.ending ? result(view.ending, view.scores) : []);
    fill(this.seats, seats(view));
    fill(this.lines, lines(view));
    fill(this.log, logItems(view.log));
    fill(this.latest, !view.ending && view.log.length > 0 && prose(view.log[view.log.length - 1].words));
    fill(this.side, h("h2", {}, view.title), h("div", { class: "row" }, this.#menuButtons()), view.scores && view.scores.length > 1 && scoreTable(view.scores));
    this.#drawPrompt();
    this.#drawActions();
    this.#drawClock();
  }

  #drawPrompt() {
    const { view, refusal } = this;
    const problem = this.trouble || view?.problem;
    this.promptBar.classList.toggle("bad", Boolean(problem || refusal));
    this.promptBar.classList.toggle("good", !problem && !refusal && Boolean(view?.turn));
    if (problem) {
      fill(this.prompt, withCode(problem));
    } else if (refusal) {
      const rule = refusal.rule && h("span", { class: "faint" }, ` The rule is in ${refusal.rule.at}.`);
      fill(this.prompt, prose(refusal.why), rule);
    } else if (view) {
      fill(this.prompt, promptFor(view));
    }
  }

  #drawClock() {
    const seconds = Math.max(0, Math.ceil(((this.deadline ?? 0) - performance.now()) / 1000));
    const text = this.deadline === null ? "" : `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
    if (text !== this.clock.textContent) this.clock.textContent = text;
  }

  #drawActions() {
    const view = /** @type {View} */ (this.view);
    const rules = button("Rules", () => this.#showRules(), { class: "menu-button" });
    const more = button("☰", () => this.#showMenu(), { class: "menu-button", "aria-label": "Log and more" });
    fill(this.actions, view.turn ? this.#turnButtons(view.turn) : this.#waitingButtons(view), h("span", { class: "grow" }), rules, more);
    const undo = (/** @type {string} */ label, /** @type {string} */ kind) =>
      button(label, () => this.#send({ kind }), { class: "small", disabled: !view.turn?.canUndo });
    this.board.setExtraTools([undo("Undo", "undo"), undo("Undo all", "reset")]);
  }

  /** @param {Turn} turn */
  #turnButtons(turn) {
    const { selection, selectedFaces } = this.board;
    const selected = selection.length === 1 && selection[0][0] === RACK ? selectedFaces[0] : null;
    const act = (/** @type {string} */ action) => this.#send({ kind: "act", action });
    return [
      turn.hasMoved && button("Done", () => this.#send({ kind: "done" }), { class: "primary" }),
      ...turn.choices.map((choice) => actionButton(choice, selected, act)),
      button("Hint", () => this.#showHint()),
    ];
  }

  /** @param {View} view */
  #waitingButtons(view) {
    if (view.ending?.isOver) {
      const lookBack = () => {
        setAddress({ turn: "1" });
        location.reload();
      };
      return [button("Look back", lookBack, { class: "primary" }), !this.start.isGuest && h("a", { class: "button", href: "play" }, "New game")];
    }
    if (view.ending) return [button("Next deal", () => this.#send({ kind: "next-deal" }), { class: "primary" })];
    const seat = view.seats.findIndex((each) => each.isToMove && each.isAway);
    if (seat < 0 || this.start.isGuest) return [];
    return [
      button(`Pass to ${view.seats[seat].name}`, () => this.#passDevice(seat)),
      button("Invite", () => showPeople(this.start, this.sitting.game, view), { class: "menu-button" }),
    ];
  }

  #menuButtons() {
    const invite = () => showPeople(this.start, this.sitting.game, /** @type {View} */ (this.view));
    return [button("Rules", () => this.#showRules()), !this.start.isGuest && button("Invite", invite)];
  }

  #showMenu() {
    const { scores, log, title } = /** @type {View} */ (this.view);
    const buttons = h("div", { class: "row", onclick: () => dialog.close() }, this.#menuButtons());
    const dialog = openDialog(title, h("div", { class: "stack" }, buttons, scores && scoreTable(scores), h("ul", { class: "log card" }, logItems(log))));
  }

  /** Hide the rack until the next person has the device. @param {number} seat */
  #passDevice(seat) {
    const { name } = /** @type {View} */ (this.view).seats[seat];
    const show = button(`I am ${name}. Show my rack`, () => location.assign(addressOf({ game: this.sitting.game, seat })), { class: "primary" });
    this.element.hidden = true;
    openDialog(`Pass the device to ${name}`, show).addEventListener("close", () => (this.element.hidden = false));
  }

  async #showRules() {
    const { sheet } = await ask("games/sheet", this.sitting);
    openDialog("The rules", drawDocument(sheet), { isWide: true });
  }

  async #showHint() {
    const { words, steps, revision } = await ask("games/hint", this.sitting);
    const accept = button("Play it for me", () => {
      dialog.close();
      return this.#send({ kind: "follow-hint" }, revision);
    });
    const content = h("div", { class: "stack" }, h("p", {}, prose(words)), steps.length > 0 ? stepper(steps, accept) : accept);
    const dialog = openDialog("A hint", content, { isWide: steps.length > 0 });
  }
}

/** Return the sentence that says what happens next. @param {View} view */
function promptFor({ turn, ending, seats: players, picture }) {
  if (ending) return ending.isOver ? "The game is over." : "The deal is over.";
  if (!turn) return `${players.find((seat) => seat.isToMove)?.name} is to move.`;
  const fault = picture.melds.find((meld) => meld.fault);
  if (fault) return "A meld with a ! is not valid yet.";
  if (turn.hasMoved) return "Move more tiles, or press Done.";
  if (!turn.mayMove) return "It is your turn. Choose an action below.";
  return picture.spaces ? "It is your turn. Tap tiles, then a space." : "It is your turn. Tap tiles, then “New meld” or a +.";
}
