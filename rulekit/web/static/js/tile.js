// The one way in which a tile is drawn, on every screen.
import { h, withCode } from "./dom.js";

/** @import { Attributes } from "./dom.js" */
/** @import { Face, Prose } from "./types.js" */

/** Return a tile. With `asButton`, it is a button that has those attributes. @param {Face} face @param {Attributes} [asButton] */
export function tile(face, asButton) {
  const attributes = { "data-colour": face.colour, "data-name": face.name, "aria-label": face.spoken };
  const parts = [
    h("span", { class: "label" }, face.label),
    face.mark && h("span", { class: "mark" }, face.mark),
    face.pin && h("span", { class: "pin" }, face.pin),
  ];
  const element = asButton
    ? h("button", { type: "button", ...attributes, ...asButton }, parts)
    : h("span", { role: "img", ...attributes }, parts);
  element.classList.add("tile", face.kind);
  return element;
}

/** @param {Face[]} faces */
export function tiles(faces) {
  return h("span", { class: "tiles" }, faces.map((face) => tile(face)));
}

/** @param {Face[][]} rows */
export function melds(rows) {
  return h("span", { class: "melds" }, rows.map(tiles));
}

/** Return a text with small tiles in it. @param {Prose} parts */
export function prose(parts) {
  return h("span", { class: "prose" }, parts.flatMap((part) => (typeof part === "string" ? withCode(part) : tile(part))));
}

/** @param {Face[]} faces */
export function spoken(faces) {
  return faces.map((face) => face.spoken).join(", ");
}
