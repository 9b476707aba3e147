// The order in which a person keeps their rack. It is no part of the game, so the server never knows it.

/** @import { Face } from "./types.js" */

export class RackOrder {
  /** @param {string} key Under this name the order outlasts a reload. */
  constructor(key = "") {
    this.key = key;
    /** @type {string[]} */
    this.names = JSON.parse((key && localStorage.getItem(key)) || "[]");
  }

  /** Return the places of a rack's tiles in the order to show them. New tiles come last. @param {Face[]} rack */
  placesIn(rack) {
    const left = rack.map((_, at) => at);
    const places = [];
    for (const name of this.names) {
      const found = left.findIndex((at) => rack[at].name === name);
      if (found >= 0) places.push(...left.splice(found, 1));
    }
    return [...places, ...left];
  }

  /** @param {Face[]} faces */
  set(faces) {
    this.names = faces.map((face) => face.name);
    if (this.key) localStorage.setItem(this.key, JSON.stringify(this.names));
  }

  /** @param {Face[]} rack @param {"suit" | "number"} by */
  sort(rack, by) {
    const [first, second] = by === "suit" ? [0, 1] : [1, 0];
    const compare = (/** @type {Face} */ a, /** @type {Face} */ b, /** @type {number} */ part) =>
      (a.order?.[part] ?? 0) - (b.order?.[part] ?? 0);
    this.set(rack.toSorted((a, b) => compare(a, b, first) || compare(a, b, second) || a.name.localeCompare(b.name)));
  }

  /** Move some of a rack's tiles to before the one that is shown at a place. @param {Face[]} rack @param {number[]} moved */
  move(rack, moved, place = rack.length) {
    const shown = this.placesIn(rack);
    const stays = (/** @type {number} */ at) => !moved.includes(at);
    const places = [...shown.slice(0, place).filter(stays), ...moved, ...shown.slice(place).filter(stays)];
    this.set(places.map((at) => rack[at]));
  }
}
