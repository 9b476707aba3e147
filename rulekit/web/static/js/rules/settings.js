// The form of the settings.
import { button, classes, h, select, withCode } from "../dom.js";
import { SearchableList } from "./searchable.js";

/**
 * @typedef {{name: string, heading: string, meaning: string, takes: string, choices: string[], value: string,
 *   inherited: string | null, isOwn: boolean}} Setting
 */
/** @import { Edit } from "./screen.js" */

export class SettingsForm extends SearchableList {
  /** The setting that each row shows. A row is kept while that stays the same, so that typing is not disturbed. */
  rows = new Map();

  /** @param {Edit} edit */
  constructor(edit) {
    super("Change any value. The settings that you have changed are marked with a bar.", "Search the settings");
    this.edit = edit;
  }

  /** @param {Setting[]} settings */
  update(settings) {
    const rows = new Map();
    const items = settings.map((setting) => {
      const key = JSON.stringify(setting);
      rows.set(key, this.rows.get(key) ?? this.#row(setting));
      return { heading: setting.heading, element: rows.get(key) };
    });
    this.rows = rows;
    this.show(items);
  }

  /** @param {Setting} setting */
  #row({ name, meaning, takes, choices, value, inherited, isOwn }) {
    const set = (/** @type {string | null} */ given) => this.edit("edit/setting", { name, value: given }, `\`${name}\` was changed.`);
    const onchange = async () => {
      const given = control.value.trim();
      const isChanged = await set(given === "" || given === inherited ? null : given);
      if (!isChanged) control.value = value;
    };
    const attributes = { "aria-label": name, "data-key": name, onchange };
    const control = choices.length > 0 ? select(choices, value, attributes) : h("input", { value, autocapitalize: "off", ...attributes });
    const canReset = isOwn && inherited !== null;
    const about = h(
      "div",
      { class: "grow" },
      h("p", {}, withCode(meaning)),
      h("p", { class: "faint" }, h("code", {}, name), choices.length === 0 && withCode(` takes ${takes}.`)),
      canReset && button(`Use the inherited value, ${inherited}`, () => set(null), { class: "small" }),
    );
    return h("div", { class: classes({ item: true, "is-own": isOwn }) }, about, control);
  }
}
