// The dialog in which a position is typed or pasted.
import { field, form, h } from "../dom.js";
import { openDialog } from "../messages.js";

const MAIN_KEYS = { table: "The table before the turn", rack: "The player's rack", after: "The table after the turn" };
const HOW = "Write r5 for a red 5, b for blue, k for black, o for orange, and J for a joker. Put | between the melds, as in r4 J r6 | b9 b10 b11.";

/**
 * @param {Record<string, string>} position
 * @param {Record<string, string>} otherKeys Each further key that the variants know, with its meaning.
 * @param {(position: Record<string, string>) => Promise<unknown>} use
 */
export function askForText(position, otherKeys, use) {
  const box = (/** @type {string} */ name) =>
    h("textarea", { name, rows: name in MAIN_KEYS ? 2 : 1, autocapitalize: "off", spellcheck: "false" }, position[name] ?? "");
  const main = Object.entries(MAIN_KEYS).map(([name, label]) => field(label, box(name)));
  const others = Object.entries(otherKeys).map(([name, meaning]) => field(name, box(name), meaning.replaceAll("`", "")));
  const hasOthers = Object.keys(otherKeys).some((name) => position[name]);

  async function submit() {
    const typed = [...dialog.querySelectorAll("textarea")].map((each) => [each.name, each.value]);
    await use({ ...position, ...Object.fromEntries(typed) });
    dialog.close();
  }

  const more = h("details", { open: hasOthers }, h("summary", {}, "More about the position"), h("div", { class: "stack" }, others));
  const content = form(submit, h("p", { class: "faint" }, HOW), main, more, h("button", { class: "primary" }, "Use this position"));
  const dialog = openDialog("Type or paste a position", content);
}
