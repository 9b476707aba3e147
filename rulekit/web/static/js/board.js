// A table and a rack whose tiles can be moved. It holds no rules: it draws a picture and reports a gesture.
import { button, classes, fill, h } from "./dom.js";
import { followPress } from "./drag.js";
import { RackOrder } from "./rack-order.js";
import { spoken, tile } from "./tile.js";

/** @import { Destination, Face, Gesture, Picture, Place, Space } from "./types.js" */

/**
 * @typedef {object} Listeners
 * @property {(gesture: Gesture) => void} [onGesture] Without it, the tiles cannot be moved.
 * @property {() => void} [onSelect]
 * @property {(place: Place) => void} [onTap] With it, a tap selects nothing.
 * @property {(destination: Destination) => void} [onAim] Is told of a tap on a destination while nothing is selected.
 */

/**
 * @typedef {object} Marks
 * @property {number[]} [marked] The melds that are at fault.
 * @property {number} [active] The row to which new tiles go.
 * @property {boolean} [isTableLocked] Only the rack can be rearranged.
 * @property {string[]} [fresh] The names of the rack's newest tiles.
 */

export const RACK = -1;
export const NEW_MELD = -2;

export class Board {
  /** @type {Picture} */
  picture = { melds: [], rack: [], spaces: null };
  /** @type {Marks} */
  marks = {};
  /** The selected tiles, in the order in which they were tapped. @type {Place[]} */
  selection = [];
  /** @type {HTMLElement[]} */
  #extraTools = [];

  /** @param {Listeners} listeners */
  constructor(listeners = {}, order = new RackOrder()) {
    this.listeners = listeners;
    this.order = order;
    const group = { role: "group", onkeydown: (/** @type {KeyboardEvent} */ event) => this.#onKey(event) };
    const onclick = (/** @type {Event} */ event) => event.target === this.table && this.#put({ target: NEW_MELD });
    this.table = h("div", { class: "felt", "aria-label": "Table", "data-row": NEW_MELD, onclick, ...group });
    this.rack = h("div", { class: "rack", "aria-label": "Rack", "data-row": RACK, ...group });
    this.tools = h("div", { class: "row board-tools" });
  }

  /** Draw a picture. The selection stays if its tiles are where they were. @param {Picture} picture @param {Marks} marks */
  show(picture, marks = {}) {
    const names = () => this.selectedFaces.map((face) => face?.name).join();
    const before = names();
    this.picture = picture;
    this.marks = marks;
    if (names() !== before) this.selection = [];
    this.#draw();
  }

  /** @param {HTMLElement[]} buttons A screen's own buttons, which stand beside those of the board. */
  setExtraTools(buttons) {
    this.#extraTools = buttons;
    fill(this.tools, this.#toolButtons(), buttons);
  }

  get selectedFaces() {
    return this.selection.map(([row, at]) => this.#facesIn(row)[at]);
  }

  /** @param {Place[]} places */
  select(places) {
    this.selection = places;
    this.#draw();
    this.listeners.onSelect?.();
  }

  /** @param {number} row */
  #facesIn(row) {
    return row === RACK ? this.picture.rack : (this.picture.melds[row]?.tiles ?? []);
  }

  /** @param {number} row */
  #canMove(row) {
    return Boolean(this.listeners.onGesture) && (row === RACK || !this.marks.isTableLocked);
  }

  /** @param {Place} place */
  #isSelected([row, at]) {
    return this.selection.some((each) => each[0] === row && each[1] === at);
  }

  #draw() {
    const { melds, rack, spaces, order } = this.picture;
    const hadFocus = [this.table, this.rack, this.tools].some((part) => part.contains(document.activeElement));
    this.table.classList.toggle("is-target", this.selection.length > 0);
    this.rack.classList.toggle("is-target", this.selection.length > 0);
    this.rack.classList.toggle("active", this.marks.active === RACK);
    if (spaces) {
      const rows = spaces.map((row) => [h("span", {}, row.label), h("div", {}, row.spaces.map((each) => this.#space(each)))]);
      this.table.style.setProperty("--columns", String(spaces[0].spaces.length));
      fill(this.table, h("div", { class: "spaces" }, rows.flat()));
    } else {
      fill(this.table, (order ?? [...melds.keys()]).map((row) => this.#meld(row)), this.#newMeld());
    }
    const shown = this.order.placesIn(rack).map((at, index) => this.#tile([RACK, at], index === 0));
    fill(this.rack, h("span", { class: "tiles" }, shown), this.#handle(RACK, "the rack"));
    fill(this.tools, this.#toolButtons(), this.#extraTools);
    if (hadFocus && document.activeElement === document.body) this.rack.querySelector("button")?.focus({ preventScroll: true });
  }

  /** @param {number} row */
  #meld(row) {
    const { tiles, fault, changed } = this.picture.melds[row];
    if (!tiles.length) return null;
    const marked = this.marks.marked?.includes(row);
    const label = [spoken(tiles), changed && "changed", marked && "at fault", fault].filter(Boolean).join("; ");
    const style = classes({ meld: true, changed, marked, invalid: fault, active: this.marks.active === row });
    return h(
      "div",
      { class: style, role: "group", "aria-label": label, title: fault || undefined, "data-row": row },
      this.picture.isNumbered && h("span", { class: "number" }, String(row + 1)),
      h("span", { class: "tiles" }, tiles.map((_, at) => this.#tile([row, at], at === 0))),
      this.#handle(row, `the meld ${spoken(tiles)}`),
    );
  }

  #newMeld() {
    if (!this.#canMove(NEW_MELD)) return this.picture.melds.length ? null : "The table is empty.";
    const style = classes({ "new-meld": true, active: this.marks.active === NEW_MELD });
    return button("New meld", () => this.#put({ target: NEW_MELD }), { class: style });
  }

  /** Return the button at the end of a row. It takes the selection, or selects a whole meld. @param {number} row @param {string} name */
  #handle(row, name) {
    if (!this.#canMove(row)) return null;
    const attributes = { class: "handle", "data-key": `handle-${row}` };
    if (this.selection.length || this.listeners.onAim) {
      return button("+", () => this.#put({ target: row }), { ...attributes, "aria-label": `Add to ${name}` });
    }
    if (row === RACK) return h("span", { class: "handle" });
    const all = this.#facesIn(row).map((_, at) => /** @type {Place} */ ([row, at]));
    return button("⋮", () => this.select(all), { ...attributes, "aria-label": `Select ${name}` });
  }

  /** Return one space of a board, with the tile that covers it. @param {Space} space */
  #space({ picture, covered, changed }) {
    const destination = { target: NEW_MELD, space: picture.name };
    const attributes = { class: classes({ space: true, changed }), "data-row": NEW_MELD, "data-space": picture.name };
    const takesTiles = this.selection.some(([row]) => row === RACK);
    if (covered && !takesTiles) return h("span", attributes, this.#tile(covered, true));
    const face = covered ? this.#facesIn(covered[0])[covered[1]] : picture;
    const onclick = () => this.#put(destination);
    const label = `The space of ${picture.spoken}`;
    const asButton = { class: !covered && "empty", "aria-label": label, "data-key": label, onclick };
    return h("span", attributes, tile(face, asButton));
  }

  /** @param {Place} place @param {boolean} isTabStop The arrow keys reach the other tiles. */
  #tile(place, isTabStop) {
    const [row, at] = place;
    const face = this.#facesIn(row)[at];
    if (!this.#canMove(row)) return tile(face);
    const dragged = () => (this.#isSelected(place) ? this.selection : [place]);
    const faces = () => dragged().map((each) => this.#facesIn(each[0])[each[1]]);
    return tile(face, {
      class: row === RACK && this.marks.fresh?.includes(face.name) && "fresh",
      tabindex: isTabStop ? 0 : -1,
      "aria-pressed": String(this.#isSelected(place)),
      "data-key": `tile-${row}-${at}`,
      onclick: () => this.#tap(place),
      onpointerdown: (press) => followPress(press, faces, (destination) => this.#put(destination, dragged())),
    });
  }

  /** @param {Place} place */
  #tap(place) {
    if (this.listeners.onTap) this.listeners.onTap(place);
    else if (this.#isSelected(place)) this.select(this.selection.filter((each) => each.join() !== place.join()));
    else this.select([...this.selection, place]);
  }

  /** @param {Destination} destination */
  #put(destination, tiles = this.selection) {
    if (!tiles.length) {
      this.listeners.onAim?.(destination);
      return;
    }
    const staysOnRack = destination.target === RACK && tiles.every(([row]) => row === RACK);
    if (staysOnRack) this.order.move(this.picture.rack, tiles.map(([, at]) => at), destination.place);
    else if (this.#canMove(destination.target)) this.listeners.onGesture?.({ ...destination, tiles });
    this.select([]);
  }

  #toolButtons() {
    const [row, at] = this.selection[0] ?? [RACK, 0];
    const isInOneRow = this.selection.length > 0 && this.selection.every((each) => each[0] === row);
    const canSplit = this.selection.length === 1 && row !== RACK && at > 0;
    const rest = this.#facesIn(row).map((_, each) => /** @type {Place} */ ([row, each])).slice(at);
    const sort = (/** @type {"suit" | "number"} */ by) => {
      const mayComeBack = this.picture.melds.filter((meld) => meld.changed).flatMap((meld) => meld.tiles);
      this.order.sort([...this.picture.rack, ...mayComeBack], by);
      this.#draw();
    };
    const small = { class: "small" };
    return [
      button("Sort ●■", () => sort("suit"), { ...small, "aria-label": "Sort the rack by suit" }),
      button("Sort 123", () => sort("number"), { ...small, "aria-label": "Sort the rack by number" }),
      button("To front", () => this.#put({ target: row, place: 0 }), { ...small, title: "Move the selected tiles to the front of their row", disabled: !isInOneRow }),
      !this.picture.spaces && button("Split", () => this.#put({ target: NEW_MELD }, rest), { ...small, "aria-label": "Split here", disabled: !canSplit }),
    ];
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (event.key === "Escape") this.select([]);
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step) return;
    const buttons = [...this.table.querySelectorAll("button"), ...this.rack.querySelectorAll("button")];
    buttons[buttons.findIndex((each) => each === event.target) + step]?.focus();
    event.preventDefault();
  }
}
