// Controls for choosing variants.
import { checkbox, h } from "./dom.js";

/** @import { Attributes } from "./dom.js" */
/** @import { Start } from "./types.js" */

/** Return the user's files and the shipped variants, in groups. @param {Start} start @returns {[string, string[]][]} */
function groups(start) {
  return Object.entries({ "Your files": start.files, ...start.families }).filter(([, names]) => names.length > 0);
}

/** @param {Start} start @param {string} chosen @param {Attributes} attributes */
export function variantSelect(start, chosen, attributes = {}) {
  const option = (/** @type {string} */ name) => h("option", { value: name, selected: name === chosen }, name);
  const isListed = groups(start).some(([, names]) => names.includes(chosen));
  const listed = groups(start).map(([label, names]) => h("optgroup", { label }, names.map(option)));
  return h("select", attributes, !isListed && option(chosen), listed);
}

/** @param {Start} start @param {string[]} chosen */
export function variantChecks(start, chosen) {
  const box = (/** @type {string} */ name) => checkbox(name, { value: name, checked: chosen.includes(name) });
  const sets = groups(start).map(([label, names]) =>
    h("fieldset", {}, h("legend", {}, label), h("div", { class: "checks" }, names.map(box))),
  );
  return h("div", { class: "stack" }, sets);
}

/** Return the values of the boxes that are ticked within an element. @param {Element} element */
export function ticked(element) {
  return [...element.querySelectorAll("input")].filter((box) => box.checked).map((box) => box.value);
}

/** Return the variant that the user last had open. @param {Start} start */
export function lastVariant(start) {
  const last = localStorage.getItem(`last/${start.folderId}`) ?? "";
  return start.files.includes(last) || last in start.titles ? last : (start.files[0] ?? "classic");
}

/** @param {Start} start @param {string} variant */
export function rememberVariant(start, variant) {
  localStorage.setItem(`last/${start.folderId}`, variant);
}
