// The Judge screen. The whole position is in the address, so that it can be bookmarked.
import { ask, queue } from "../api.js";
import { Board, NEW_MELD, RACK } from "../board.js";
import { button, checkbox, field, fill, form, h, tabs } from "../dom.js";
import { Drafts } from "../drafts.js";
import { invitationList } from "../invitations.js";
import { openDialog, tell } from "../messages.js";
import { stepper } from "../stepper.js";
import { lastVariant, ticked, variantChecks, variantSelect } from "../variants.js";
import { askForDifference } from "./difference.js";
import { askForExample } from "./example.js";
import { palette } from "./palette.js";
import { askForText } from "./typed.js";
import { summary, verdictCard } from "./verdicts.js";

/** @import { Destination, Picture, Start } from "../types.js" */
/** @import { Palette } from "./palette.js" */
/** @import { Verdict } from "./verdicts.js" */
/** @typedef {Record<string, string>} Position */
/** @typedef {{position: Position, before: Picture, after: Picture, palette: Palette, keys: Position, verdicts: Verdict[]}} Shown */

const STAGES = { setup: "1. Set up the tiles", turn: "2. Make the turn" };
const SAMPLE = { table: "r7 b7 J", rack: "k7 o1 o2", after: "r7 b7 k7 | o1 o2 J" };

/** @param {HTMLElement} main @param {Start} start */
export async function open(main, start) {
  const address = new URLSearchParams(location.search);
  const variants = address.getAll("variant");
  address.delete("variant");
  const screen = new JudgeScreen(start);
  await screen.change({ position: Object.fromEntries(address), variants }, address.has("table") ? "turn" : "setup");
  fill(main, screen.element);
}

class JudgeScreen {
  /** @type {Shown | null} */
  shown = null;
  /** With none, the joker readings judge. @type {string[]} */
  variants = [];
  /** The earlier positions, for Undo. @type {Position[]} */
  earlier = [];
  stage = "setup";
  /** Where a tile from the palette goes. @type {Destination} */
  aim = { target: NEW_MELD };
  inOrder = queue();
  work = h("div", { class: "stack" });
  results = h("div", { class: "stack" });
  outcome = h("div", { "aria-live": "polite" });
  element = h("div", { class: "judge" }, h("h1", { class: "unseen" }, "Judge a turn"), this.work, this.results);

  setupBoard = new Board({
    onGesture: (gesture) => this.change({ gesture }),
    onTap: (place) => this.change({ gesture: { tiles: [place] }, removes: true }),
    onAim: (destination) => this.#aimAt(destination),
  });
  turnBoard = new Board({ onGesture: (gesture) => this.change({ gesture }) });

  /** @param {Start} start */
  constructor(start) {
    this.start = start;
    this.drafts = new Drafts(start.folderId);
  }

  get position() {
    return this.shown?.position ?? {};
  }

  get names() {
    return this.variants.length > 0 ? this.variants : this.start.readings;
  }

  /** Send a change to the server, and draw what comes back. @param {Record<string, any>} request @param {string} [stage] */
  change(request, stage) {
    return this.inOrder(() => this.#send(request, stage));
  }

  /** Change some keys of the position that the earlier changes lead to. @param {Position} keys @param {string} [stage] */
  #changeKeys(keys, stage) {
    return this.inOrder(() => this.#send({ position: { ...this.position, ...keys } }, stage));
  }

  #undo() {
    return this.inOrder(async () => {
      const position = this.earlier.pop();
      if (position) await this.#send({ position, isUndo: true });
    });
  }

  /** @param {Record<string, any>} request */
  async #send(request, stage = this.stage) {
    const whole = { position: this.position, variants: this.variants, drafts: this.drafts.texts(), stage, ...request };
    /** @type {Shown} */
    const shown = await ask("judge/show", whole);
    if (this.shown && !request.isUndo) this.earlier.push(this.position);
    if (this.aim.target >= shown.before.melds.length || request.position) this.aim = { target: NEW_MELD };
    this.shown = shown;
    this.variants = whole.variants;
    this.stage = stage;
    const address = new URLSearchParams([...Object.entries(shown.position), ...this.variants.map((name) => ["variant", name])]);
    history.replaceState(null, "", address.size > 0 ? `judge?${address}` : "judge");
    this.#draw();
  }

  /** @param {Destination} destination */
  #aimAt(destination) {
    return this.inOrder(async () => {
      this.aim = destination;
      this.#draw();
    });
  }

  /** Add a tile from the palette. The next tile then goes to the same row. @param {string} name @param {Destination} [dropped] */
  #add(name, dropped) {
    return this.inOrder(async () => {
      const gesture = dropped ?? this.aim;
      await this.#send({ gesture, added: name });
      const isNewMeld = gesture.target === NEW_MELD && !this.shown?.before.spaces;
      this.aim = { target: isNewMeld ? (this.shown?.before.melds.length ?? 0) - 1 : gesture.target };
      this.#draw();
    });
  }

  #draw() {
    const shown = /** @type {Shown} */ (this.shown);
    const showStage = (/** @type {string} */ stage) =>
      this.inOrder(async () => {
        this.stage = stage;
        this.#draw();
      });
    const body = this.stage === "setup" ? this.#setup(shown) : this.#turn(shown);
    fill(this.outcome, shown.verdicts.length > 0 && summary(shown.verdicts));
    fill(this.work, tabs("Steps", STAGES, this.stage, showStage), body, this.#commonControls(shown));
    fill(this.results, this.#verdicts(shown));
  }

  /** @param {Shown} shown */
  #setup(shown) {
    const board = this.setupBoard;
    board.show(shown.before, { active: this.aim.target });
    let where = this.aim.target === NEW_MELD ? "a new meld" : "the meld with the yellow +";
    if (shown.before.spaces) where = "the board";
    if (this.aim.target === RACK) where = "the rack";
    const help = `Tap the tiles below to add them to ${where}. Tap a + to fill another meld or the rack. To remove a tile, tap it on the table or the rack.`;
    return [h("p", { class: "faint" }, help), board.table, board.rack, palette(shown.palette, (name, to) => this.#add(name, to))];
  }

  /** @param {Shown} shown */
  #turn(shown) {
    const board = this.turnBoard;
    board.show(shown.after, { marked: shown.verdicts.flatMap((verdict) => verdict.marked) });
    const help = "Tap some tiles. Then tap “New meld”, or the + that appears beside each meld. You can also drag the tiles.";
    return [h("p", { class: "faint" }, help), board.table, board.rack, board.tools, this.outcome];
  }

  /** @param {Shown} shown */
  #commonControls(shown) {
    const { position } = shown;
    const onchange = (/** @type {{target: HTMLInputElement}} */ { target }) => this.#changeKeys({ opened: target.checked ? "" : "no" });
    const hasOpened = !["no", "false"].includes(position.opened);
    const restart =
      this.stage === "setup"
        ? button("Clear", () => this.change({ position: {} }))
        : button("Undo the whole turn", () => this.#changeKeys({ after: "", via: "" }), { disabled: !position.after });
    return h(
      "div",
      { class: "row" },
      button("Undo", () => this.#undo(), { disabled: this.earlier.length === 0 }),
      restart,
      button("Type or paste", () => askForText(position, shown.keys, (typed) => this.change({ position: typed }, "turn"))),
      checkbox("The player has opened", { checked: hasOpened, "data-key": "opened", onchange }),
    );
  }

  /** @param {Shown} shown */
  #verdicts({ position, verdicts }) {
    const { start } = this;
    const setUp = (/** @type {Position} */ found, /** @type {string[]} */ variants) => this.change({ position: found, variants }, "turn");
    const other = this.variants[0] ?? lastVariant(start);
    const pair = this.variants.length === 2 ? this.variants : ["classic", other === "classic" ? "joker-strict" : other];
    const judges = this.variants.length > 0 ? this.variants.join(", ") : "each of seven versions of the joker rules";
    const waiting = h(
      "div",
      { class: "card stack" },
      h("p", {}, `Once you have made a turn, you will see here whether it is allowed by ${judges}.`),
      this.variants.length === 0 && h("div", {}, button("Show me an example", () => setUp(SAMPLE, []))),
    );
    return [
      h(
        "div",
        { class: "row" },
        button("Show the best play", () => this.#showBestPlay(), { class: "small", disabled: !position.rack }),
        !start.isGuest && button("Keep as an example", () => askForExample(start, position), { class: "small", disabled: verdicts.length === 0 }),
        !start.isGuest && button("Find a disagreement", () => askForDifference(start, this.drafts.texts(), pair, setUp), { class: "small" }),
        start.isShared && button("Share this screen", async () => openDialog("Share this screen", await invitationList("")), { class: "small" }),
      ),
      h("div", { class: "row" }, h("h2", { class: "grow" }, "Verdicts"), this.#ownVariantButton(), button("Choose variants", () => this.#chooseVariants())),
      verdicts.length > 0 ? h("div", { class: "verdicts" }, verdicts.map(verdictCard)) : waiting,
    ];
  }

  /** Return a button that lets the user's own file judge too, unless it does so already. */
  #ownVariantButton() {
    const own = lastVariant(this.start);
    if (!this.start.files.includes(own) || this.names.includes(own)) return null;
    return button(`Add ${own}`, () => this.change({ variants: [own, ...this.names] }), { class: "primary" });
  }

  #chooseVariants() {
    const checks = variantChecks(this.start, this.names);
    const use = async (/** @type {string[]} */ variants) => {
      try {
        await this.change({ variants });
      } catch {
        await this.change({ variants, position: {} }, "setup");
        tell("That game has other tiles, so the position was cleared.");
      }
      dialog.close();
    };
    const untick = () => checks.querySelectorAll("input").forEach((box) => (box.checked = false));
    const submit = h("button", { class: "primary" }, "Use these");
    const controls = h("div", { class: "row" }, submit, button("Untick all", untick), button("The seven joker readings", () => use([])));
    const dialog = openDialog("Which variants judge the turn?", form(() => use(ticked(checks)), controls, checks), { isWide: true });
  }

  async #showBestPlay() {
    const variant = variantSelect(this.start, this.variants[0] ?? "classic", { onchange: () => search() });
    const found = h("div", { class: "stack" });
    const search = async () => {
      fill(found, "Searching…");
      const request = { position: this.position, variants: [variant.value], drafts: this.drafts.texts() };
      const play = await ask("judge/best", request).finally(() => fill(found));
      const accept = button("Judge this play", () => {
        dialog.close();
        return this.#changeKeys({ after: play.after, via: "" }, "turn");
      });
      fill(found, h("p", {}, h("b", {}, play.summary)), play.steps.length > 0 && stepper(play.steps, accept));
    };
    const dialog = openDialog("The best play", h("div", { class: "stack" }, field("Under the rules of", variant), found), { isWide: true });
    await search();
  }
}
