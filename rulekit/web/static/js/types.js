// The shapes of the data that several screens get from the server.

/**
 * @typedef {object} Face How to draw one tile.
 * @property {string} name As it is typed, such as `r5`.
 * @property {string} label
 * @property {string} mark The shape of its suit.
 * @property {string} colour
 * @property {string} spoken
 * @property {"plain" | "joker" | "wild" | "word"} kind
 * @property {string} [pin] The tile that a joker stands for.
 * @property {[number, number]} [order] Its suit and its number, for sorting.
 */

/** @typedef {(string | Face)[]} Prose A text with tiles in it. */
/** @typedef {{tiles: Face[], fault: string, changed: boolean}} Meld */
/** @typedef {[number, number]} Place The row of a tile, and its place in that row. */
/** @typedef {{picture: Face, covered: Place | null, changed: boolean}} Space */

/**
 * @typedef {object} Picture A table and a rack.
 * @property {Meld[]} melds
 * @property {Face[]} rack
 * @property {{label: string, spaces: Space[]}[] | null} spaces The rows of a board, which is drawn in place of the melds.
 * @property {number[]} [order] The order in which the melds are shown.
 * @property {boolean} [isNumbered] Each meld is shown with its number.
 */

/** @typedef {{words: Prose, picture: Picture}} Step */
/** @typedef {{target: number, place?: number, space?: string}} Destination */
/** @typedef {Destination & {tiles: Place[]}} Gesture */

/**
 * @typedef {object} Start What every screen knows from the beginning.
 * @property {boolean} [isGuest] A guest has no files, and cannot start runs.
 * @property {boolean} isShared Guests can join from the home network.
 * @property {string} folder
 * @property {string} folderId
 * @property {string[]} files
 * @property {string[]} bots
 * @property {Record<string, string[]>} families
 * @property {Record<string, string>} titles The title of each shipped variant.
 * @property {string[]} readings
 * @property {string[]} keywords
 * @property {{name: string, heading: string, title: string, parent: string}[]} recipes
 */

export {};
