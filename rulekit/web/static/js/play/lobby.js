// The form for a new game, and the list of saved ones.
import { ask } from "../api.js";
import { checkbox, field, fill, form, h, select } from "../dom.js";
import { Drafts } from "../drafts.js";
import { BOT_WORDS } from "../simulate/form.js";
import { lastVariant, variantSelect } from "../variants.js";
import { addressOf, startGame } from "./address.js";

/** @import { Start } from "../types.js" */
/** @typedef {{game: string, seat: number, variant: string, players: string[], time: number}} SavedGame */

/** @param {Start} start */
export async function lobby(start) {
  /** @type {{games: SavedGame[]}} */
  const { games } = await ask("games/saved");
  const saved = games.length > 0 ? games.map(savedGame) : h("p", { class: "faint" }, "Every game is saved after each move, and will be listed here.");
  return h(
    "div",
    { class: "lobby" },
    h("section", { class: "card stack" }, h("h1", {}, "Start a game"), newGameForm(start)),
    h("section", { class: "card stack tight" }, h("h2", {}, "Saved games"), saved),
  );
}

/** @param {SavedGame} game */
function savedGame(game) {
  const when = new Date(game.time * 1000).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  const words = h("div", { class: "grow" }, h("p", {}, h("b", {}, game.variant), `: ${game.players.join(", ")}`), h("p", { class: "faint" }, `${game.game}, ${when}`));
  return h("div", { class: "item" }, words, h("a", { class: "button", href: addressOf(game), "aria-label": `Open ${game.game}` }, "Open"));
}

/** @param {Start} start */
function newGameForm(start) {
  const drafts = new Drafts(start.folderId).texts();
  const variant = variantSelect(start, lastVariant(start), { onchange: () => (optionsShown = showOptions()) });
  const count = h("select", { onchange: () => showSeats() });
  const seats = h("div", { class: "stack tight" });
  const match = checkbox("Play a whole match", {});
  const clock = checkbox("Use the clock", {});
  const pace = select([["2.5", "Slowly"], ["1.2", "At a usual pace"], ["0.2", "Quickly"]], "1.2");
  const seed = h("input", { type: "number", min: 0, max: 999_999_999, placeholder: "a new shuffle" });
  const box = (/** @type {HTMLElement} */ label) => /** @type {HTMLInputElement} */ (label.firstChild);
  /** @type {ReturnType<typeof seatRow>[]} */
  const rows = [];

  function showSeats() {
    while (rows.length < Number(count.value)) rows.push(seatRow(start, rows.length));
    fill(seats, rows.slice(0, Number(count.value)).map((row) => row.element));
  }

  async function showOptions() {
    const file = variant.value;
    const { counts, usual, hasMatch, needsMatch, hasClock } = await ask("games/options", { file, drafts });
    if (file !== variant.value) return;
    const chosen = counts.includes(Number(count.value)) ? Number(count.value) : usual;
    fill(count, counts.map((/** @type {number} */ each) => h("option", { selected: each === chosen }, String(each))));
    match.hidden = !hasMatch;
    box(match).disabled = needsMatch;
    box(match).checked ||= needsMatch;
    clock.hidden = !hasClock;
    showSeats();
  }

  async function submit() {
    await optionsShown;
    await startGame({
      variant: variant.value,
      drafts,
      seats: rows.slice(0, Number(count.value)).map((row) => row.order()),
      is_match: box(match).checked,
      has_clock: box(clock).checked,
      pace: Number(pace.value),
      seed: seed.value ? Number(seed.value) : null,
    });
  }

  let optionsShown = showOptions();
  const sharing = start.isShared
    ? "Once the game has begun, “Invite” shows a link for each person's phone."
    : "Several people can pass this device around. To play from their own phones, start Rulekit with “rulekit web --share”.";
  const more = h("div", { class: "fields" }, field("Bots move", pace), field("Seed", seed));
  return form(
    submit,
    h("div", { class: "fields" }, field("Variant", variant), field("Players", count)),
    seats,
    h("p", { class: "faint" }, sharing),
    h("div", { class: "checks" }, match, clock),
    h("details", {}, h("summary", {}, "Pace and seed"), more),
    h("button", { class: "primary" }, "Deal"),
  );
}

/** @param {Start} start @param {number} seat */
function seatRow(start, seat) {
  const bots = start.bots.map((bot) => /** @type {[string, string]} */ ([bot, BOT_WORDS[bot] ? `Bot: ${bot} (${BOT_WORDS[bot]})` : `Bot: ${bot}`]));
  const name = h("input", { "aria-label": `Name at seat ${seat + 1}`, placeholder: "Name", maxlength: 24, hidden: seat > 0 });
  const onchange = () => (name.hidden = player.value !== "");
  const player = select([["", "A person"], ...bots], seat === 0 ? "" : "casual", { "aria-label": `Player at seat ${seat + 1}`, onchange });
  return {
    element: h("div", { class: "seat-order" }, `Seat ${seat + 1}`, player, name),
    order: () => ({ name: name.value, bot: player.value }),
  };
}
