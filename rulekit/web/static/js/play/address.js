// The address of a game, and the way to start one.
import { ask } from "../api.js";

/** @import { Sitting } from "./types.js" */

/** @param {Sitting} sitting */
export function addressOf({ game, seat }) {
  return `play?${new URLSearchParams({ game, seat: String(seat + 1) })}`;
}

/** Start a game, and go to it. @param {object} order */
export async function startGame(order) {
  location.assign(addressOf(await ask("games/new", order)));
}
