// The cookbook's house rules, each of which is added with one tap.
import { button, h, withCode } from "../dom.js";
import { SearchableList } from "./searchable.js";

/** @import { Start } from "../types.js" */
/** @import { Edit } from "./screen.js" */

export class Cookbook extends SearchableList {
  /** @param {Start["recipes"]} recipes @param {Edit} edit */
  constructor(recipes, edit) {
    super("These are house rules that people play. Add any of them, and the rule sheet changes at once.", "Search the house rules");
    this.recipes = recipes;
    this.edit = edit;
    this.update([]);
  }

  /** @param {string[]} added The names of the recipes that the file has. */
  update(added) {
    const items = this.recipes.map(({ name, heading, title, parent }) => {
      const add = () => this.edit("edit/recipe", { recipe: name }, "The rule was added.");
      const remove = () => this.edit("edit/remove-recipe", { recipe: name }, "The rule was removed.");
      const isAdded = added.includes(name);
      const control = isAdded
        ? button("Remove", remove, { "aria-label": `Remove: ${title}`, "data-key": name })
        : button("Add", add, { "aria-label": `Add: ${title}`, "data-key": name });
      const note = parent !== "classic" && h("p", { class: "faint" }, `This is for games like ${parent}.`);
      const words = h("div", { class: "grow" }, h("p", {}, isAdded && h("b", { class: "yes" }, "✓ Added. "), withCode(title)), note);
      return { heading, element: h("div", { class: "item" }, words, control) };
    });
    this.show(items);
  }
}
