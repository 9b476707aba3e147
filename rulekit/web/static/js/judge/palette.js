// One of each tile in the box, from which a position is set up.
import { h } from "../dom.js";
import { followPress } from "../drag.js";
import { tile } from "../tile.js";

/** @import { Destination, Face } from "../types.js" */
/** @typedef {{face: Face, left: number}[][]} Palette */

/** @param {Palette} rows @param {(name: string, destination?: Destination) => void} add */
export function palette(rows, add) {
  const draw = (/** @type {Palette[0][0]} */ { face, left }) =>
    tile(face, {
      disabled: left <= 0,
      "aria-label": `Add ${face.spoken}`,
      "data-key": `palette-${face.name}`,
      onclick: () => add(face.name),
      onpointerdown: (press) => followPress(press, () => [face], (destination) => add(face.name, destination)),
    });
  return h("div", { class: "palette", role: "group", "aria-label": "Tiles to add" }, rows.map((row) => h("div", {}, row.map(draw))));
}
