// A game as the server shows it to one seat.

/** @import { Face, Picture, Prose } from "../types.js" */

/** @typedef {{text: string, words: string, tiles: Face[]}} Form One way to take an action. */
/** @typedef {{verb: string, meaning: string, needs: "" | "rack-tile" | "text", argument: string, forms: Form[]}} Choice */
/** @typedef {{mayMove: boolean, hasMoved: boolean, canUndo: boolean, choices: Choice[]}} Turn */
/** @typedef {{number: number, isNews: boolean, words: Prose}} Entry */
/** @typedef {{words: string, racks: {name: string, score: string, tiles: Face[]}[], isOver: boolean}} Ending */
/** @typedef {{why: Prose, rule: {name: string, at: string, line: string} | null, marked: number[]}} Refusal */
/** @typedef {{game: string, seat: number}} Sitting */

/**
 * @typedef {object} Seat
 * @property {string} name
 * @property {string} bot
 * @property {number} tiles
 * @property {boolean} isPerson
 * @property {boolean} hasLink It was a person's seat when the game began.
 * @property {boolean} isAway
 * @property {boolean} isToMove
 * @property {boolean} isPartner
 * @property {boolean} isOut
 */

/**
 * @typedef {object} View
 * @property {number} stamp
 * @property {number | null} revision
 * @property {string} title
 * @property {number} seat
 * @property {Seat[]} seats
 * @property {string} pool
 * @property {(string | Face[])[][]} lines What the mechanics show.
 * @property {Picture} picture
 * @property {string[]} fresh
 * @property {Turn | null} turn It is null unless this seat is to move.
 * @property {number | null} secondsLeft
 * @property {Entry[]} log
 * @property {Ending | null} ending
 * @property {string[][] | null} scores
 * @property {string} problem
 */

export {};
