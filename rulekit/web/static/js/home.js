// The first page, which says what there is to do.
import { button, fill, h } from "./dom.js";
import { askForNewFile } from "./rules/new-file.js";

/** @import { Start } from "./types.js" */

/** @param {HTMLElement} main @param {Start} start */
export async function open(main, start) {
  const link = (/** @type {string} */ href, /** @type {string} */ label) => h("a", { class: "button", href }, label);
  const files = start.files.map((file) => link(`rules?${new URLSearchParams({ file })}`, file));
  const choices = [
    choice(
      "Write down your rules",
      "Start from a standard game, add your house rules with a tap, and print a rule sheet.",
      button("Start a new variant", () => askForNewFile(start, "classic"), { class: "primary" }),
    ),
    choice(
      "Settle an argument",
      "Set up the tiles, make the turn, and see which editions of the joker rules allow it.",
      link("judge", "Judge a turn"),
    ),
    choice(
      "See what a rule does",
      "Let bots play hundreds of deals, compare two variants, or search a game for flaws.",
      link("simulate", "Simulate"),
    ),
    choice("Try it out", "Play any variant against bots, or with your family on their own phones.", link("play", "Play a game")),
  ];
  fill(
    main,
    h(
      "div",
      { class: "home stack" },
      h("h1", {}, "How does your family play Rummikub?"),
      h("p", {}, "Every edition and every family plays a little differently. In Rulekit, a set of rules is called a variant."),
      h("div", { class: "choices" }, choices),
      h("h2", {}, `Your variants, in the folder “${start.folder}”`),
      h("div", { class: "row" }, files.length > 0 ? files : h("span", { class: "faint" }, "There are none yet.")),
      h("p", {}, h("a", { href: "rules?file=classic" }, `Read the rules of the ${Object.keys(start.titles).length} games that come with Rulekit`)),
    ),
  );
}

/** @param {string} title @param {string} text @param {HTMLElement} control */
function choice(title, text, control) {
  return h("section", { class: "card" }, h("h2", {}, title), h("p", {}, text), control);
}
