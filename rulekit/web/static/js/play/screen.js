// The Play screen: the form for a new game, a game itself, or the look back at a finished one.
import { fill, parameter } from "../dom.js";
import { lookBack } from "./afterwards.js";
import { GameScreen } from "./game.js";
import { lobby } from "./lobby.js";

/** @import { Start } from "../types.js" */

/** @param {HTMLElement} main @param {Start} start */
export async function open(main, start) {
  // The server knows a guest's game and seat from their link.
  const sitting = { game: parameter("game"), seat: (Number(parameter("seat")) || 1) - 1 };
  if (!sitting.game && !start.isGuest) fill(main, await lobby(start));
  else if (parameter("turn")) fill(main, await lookBack(start, sitting));
  else fill(main, new GameScreen(start, sitting).element);
}
