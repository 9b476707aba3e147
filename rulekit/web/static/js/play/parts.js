// The parts of a game that are only looked at: the seats, the mechanics' lines, the log and the scores.
import { drawBlock, facts } from "../document.js";
import { classes, h } from "../dom.js";
import { prose, tiles } from "../tile.js";

/** @import { Ending, Entry, View } from "./types.js" */

/** @param {View} view */
export function seats(view) {
  return view.seats.map((seat, at) => {
    const notes = [
      seat.isOut ? "out of the match" : `${at === view.seat ? "you hold" : "holds"} ${seat.tiles}`,
      seat.isPartner && "partner",
      seat.isAway && at !== view.seat && "away",
    ];
    const isNamedByNumber = !seat.hasLink || seat.name === `Seat ${at + 1}`;
    const name = isNamedByNumber ? seat.name : `${at + 1} · ${seat.name}`;
    const level = seat.bot && h("span", { class: "level" }, ` (${seat.bot})`);
    const attributes = { class: classes({ seat: true, "is-out": seat.isOut }), "aria-current": seat.isToMove && "true", role: "listitem" };
    return h("div", attributes, h("b", {}, name, level), h("span", {}, notes.filter(Boolean).join(", ")));
  });
}

/** @param {View} view */
export function lines(view) {
  const line = (/** @type {View["lines"][0]} */ parts) => h("p", {}, parts.map((part) => (typeof part === "string" ? part : tiles(part))));
  return [h("p", {}, view.pool), ...view.lines.map(line)];
}

/** Return the entries of the log, with the newest first. @param {Entry[]} log */
export function logItems(log) {
  return log.toReversed().map((entry) => h("li", { class: entry.isNews && "news" }, prose(entry.words)));
}

/** @param {string[][]} rows */
export function scoreTable(rows) {
  return h("div", { class: "document" }, drawBlock({ type: "Figures", rows, text_columns: [0] }));
}

/** @param {Ending} ending @param {string[][] | null} scores */
export function result(ending, scores) {
  const racks = facts(ending.racks.map((rack) => [`${rack.name} scores ${rack.score}`, [rack.tiles.length > 0 ? tiles(rack.tiles) : "nothing left"]]));
  return [h("h2", {}, ending.words), racks, scores && scoreTable(scores)];
}
