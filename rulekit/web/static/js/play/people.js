// The host's dialog for the people at a game: their links, and their seats.
import { ask } from "../api.js";
import { button, fill, h, select } from "../dom.js";
import { invitationList } from "../invitations.js";
import { openDialog } from "../messages.js";

/** @import { Start } from "../types.js" */
/** @import { View } from "./types.js" */

/** @param {Start} start @param {string} game @param {View} view */
export async function showPeople(start, game, view) {
  const rows = view.seats.map((seat, at) => {
    if (!seat.hasLink) return null;
    const bots = select(start.bots, "casual", { "aria-label": `Bot for ${seat.name}` });
    const handOver = async (/** @type {string} */ bot) => {
      await ask("games/hand-over", { game, seat: at, bot });
      dialog.close();
    };
    const controls = seat.isPerson
      ? [bots, button("Hand to this bot", () => handOver(bots.value), { "aria-label": `Hand the seat of ${seat.name} to this bot` })]
      : [button("Give the seat back", () => handOver(""))];
    return h("div", { class: "row" }, h("b", { class: "grow" }, seat.name, seat.isAway && " (away)"), controls);
  });
  const links = h("div");
  const seats = h("div", { class: "stack tight" }, h("h3", {}, "If somebody has to leave"), rows);
  const dialog = openDialog("Invite people", h("div", { class: "stack" }, links, seats), { isWide: true });
  fill(links, await invitationList(game));
}
