// The form that starts a run.
import { checkbox, field, fill, form, h, select, tabs } from "../dom.js";
import { lastVariant, ticked, variantSelect } from "../variants.js";

/** @import { Start } from "../types.js" */

const KINDS = { compare: "Compare", simulate: "Simulate", review: "Review" };
/** @type {Record<string, string>} */
const ABOUT = {
  compare: "Bots play the same deals under two variants, and the report says what changes.",
  simulate: "Bots play one variant, and the report says how long a deal takes and who wins.",
  review: "Bots search one variant for flaws, such as an unfair seat or a way of playing that always wins.",
};
/** @type {Record<string, string>} */
export const BOT_WORDS = {
  casual: "sees simple moves only, as most people do",
  greedy: "lays all that it can",
  expert: "plans to win",
  novice: "never rearranges the table",
  holder: "keeps its jokers",
  planner: "avoids helping the others",
};
const LEVELS = ["casual", "greedy", "expert"];

/** @param {Start} start @param {(order: object) => unknown} run */
export function runForm(start, run) {
  const mine = lastVariant(start);
  const variant = variantSelect(start, mine);
  const first = variantSelect(start, "classic");
  const second = variantSelect(start, mine === "classic" ? "joker-strict" : mine);
  const players = h("input", { type: "number", min: 1, max: 99, placeholder: "usual" });
  const deals = h("input", { type: "number", min: 1, max: 1_000_000, value: 1000, required: true });
  const seed = h("input", { type: "number", min: 0, max: 999_999_999, value: 0, required: true });
  const effort = select([["0.25", "Quick"], ["1", "Usual"], ["4", "Thorough"]], "1");
  const element = h("div", { class: "card stack not-printed" });

  /** @param {string} kind */
  function show(kind) {
    const bots = botChoices(start, kind === "review" ? LEVELS : ["greedy"]);
    const submit = () =>
      run({
        kind,
        variants: kind === "compare" ? [first.value, second.value] : [variant.value],
        bots: ticked(bots),
        players: players.value ? Number(players.value) : null,
        deals: Number(deals.value) || 1,
        effort: Number(effort.value),
        seed: Number(seed.value),
      });
    const variants = kind === "compare" ? [field("Compare", first), field("with", second)] : [field("Variant", variant)];
    const length = kind === "review" ? field("Effort", effort, "The usual effort takes a few minutes.") : field("Deals", deals);
    const more = h("details", {}, h("summary", {}, "Bots and seed"), h("div", { class: "stack" }, bots, field("Seed", seed, "The same seed gives the same deals.")));
    fill(
      element,
      tabs("Kind of run", KINDS, kind, show),
      h("p", {}, ABOUT[kind]),
      form(submit, variants, h("div", { class: "fields" }, field("Players", players), length), more, h("button", { class: "primary" }, "Run")),
    );
  }

  show("compare");
  return element;
}

/** @param {Start} start @param {string[]} chosen */
function botChoices(start, chosen) {
  const names = [...new Set([...LEVELS, ...start.bots])];
  const label = (/** @type {string} */ name) => h("span", {}, name, h("span", { class: "faint" }, ` ${BOT_WORDS[name] ?? ""}`));
  const boxes = names.map((name) => checkbox(label(name), { value: name, checked: chosen.includes(name) }));
  return h("fieldset", {}, h("legend", { class: "unseen" }, "Bots"), boxes);
}
