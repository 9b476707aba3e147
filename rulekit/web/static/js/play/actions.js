// The buttons for the actions that the mechanics offer. The page knows none of them by name.
import { field, form, h } from "../dom.js";
import { openDialog, tell } from "../messages.js";
import { tiles } from "../tile.js";

/** @import { Face } from "../types.js" */
/** @import { Choice, Form } from "./types.js" */

/** @param {Choice} choice @param {Face | null} selected The one selected tile of the rack. @param {(text: string) => unknown} act */
export function actionButton(choice, selected, act) {
  const label = choice.verb[0].toUpperCase() + choice.verb.slice(1);
  const draw = (/** @type {() => unknown} */ onclick, /** @type {(Node | string)[]} */ ...shown) =>
    h("button", { type: "button", title: choice.meaning, "data-key": choice.verb, "data-verb": choice.verb, onclick }, label, shown);

  if (choice.needs === "rack-tile") {
    if (selected) return draw(() => act(`${choice.verb} ${selected.name}`), tiles([selected]));
    return draw(() => tell(`First tap one tile of your rack, and then “${label}”.`));
  }
  if (choice.needs === "text") return draw(() => askForArgument(choice, label, act), "…");
  const [only, ...others] = choice.forms;
  if (others.length > 0) return draw(() => askForForm(choice, label, act), "…");
  return only.tiles.length > 3 ? draw(() => askForForm(choice, label, act), "…") : draw(() => act(only.text), ...argumentOf(only));
}

/** @param {Form} form */
function argumentOf(form) {
  if (form.tiles.length > 0) return [tiles(form.tiles)];
  return form.words ? [h("span", {}, form.words)] : [];
}

/** @param {Choice} choice @param {string} label @param {(text: string) => unknown} act */
function askForForm(choice, label, act) {
  const buttons = choice.forms.map((each) => {
    const onclick = () => {
      dialog.close();
      return act(each.text);
    };
    return h("button", { type: "button", "data-action": each.text, onclick }, label, argumentOf(each));
  });
  const dialog = openDialog(label, h("div", { class: "stack tight forms" }, h("p", { class: "faint" }, choice.meaning), buttons));
}

/** @param {Choice} choice @param {string} label @param {(text: string) => unknown} act */
function askForArgument(choice, label, act) {
  const argument = h("input", { autofocus: true, autocapitalize: "off" });
  const submit = () => {
    dialog.close();
    return act(`${choice.verb} ${argument.value}`);
  };
  const dialog = openDialog(label, form(submit, field(choice.argument, argument, choice.meaning), h("button", { class: "primary" }, label)));
}
