// The dialog that finds the smallest turn on which two variants disagree.
import { ask } from "../api.js";
import { button, field, fill, form, h } from "../dom.js";
import { openDialog } from "../messages.js";
import { variantSelect } from "../variants.js";

/** @import { Start } from "../types.js" */

const POLL_MS = 250;

/**
 * @param {Start} start @param {Record<string, string>} drafts @param {string[]} suggested
 * @param {(position: Record<string, string>, variants: string[]) => unknown} setUp
 */
export function askForDifference(start, drafts, suggested, setUp) {
  const [first, second] = suggested.map((name) => variantSelect(start, name));
  const submit = h("button", { class: "primary" }, "Search");
  const outcome = h("div", { class: "stack", "aria-live": "polite" });

  async function search() {
    const variants = [first.value, second.value];
    submit.disabled = true;
    fill(outcome, h("progress", { "aria-label": "Searching" }), "Thousands of small turns are being tried. This takes some seconds.");
    try {
      const found = await resultOf({ kind: "diff", variants, drafts }, () => dialog.open);
      if (found) fill(outcome, findings(found, variants));
    } finally {
      outcome.querySelector("progress")?.parentElement?.replaceChildren();
      submit.disabled = false;
    }
  }

  /** @param {{witnesses: Record<string, any>[], scoring: Record<string, any> | null, tried: number}} found @param {string[]} variants */
  function findings({ witnesses, scoring, tried }, variants) {
    const offer = (/** @type {string} */ label, /** @type {Record<string, any>} */ witness) => {
      const show = () => {
        dialog.close();
        return setUp(positionOf(witness), variants);
      };
      return button(label, show);
    };
    const offers = witnesses.map((witness) => {
      const allowing = variants[Object.values(witness.legal).indexOf(true)];
      return offer(`Show a turn that only ${allowing} allows`, witness);
    });
    if (scoring) offers.push(offer("Show a turn that both allow, but with different results", scoring));
    if (offers.length > 0) return offers;
    if (tried === 0) return ["No turn could be judged under both variants, as their tiles or their tables differ."];
    return [`The two agreed on all ${tried.toLocaleString("en")} turns that were tried. They may still disagree on another.`];
  }

  const content = form(search, h("div", { class: "fields" }, field("One variant", first), field("The other", second)), submit, outcome);
  const dialog = openDialog("Where do two variants disagree?", content);
}

/** Make a run, and return its result. It is given up once it is not wanted. @param {object} order @param {() => boolean} isWanted */
async function resultOf(order, isWanted) {
  const { id } = await ask("runs/start", order);
  try {
    while (isWanted()) {
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      const { result, message } = await ask("runs/result", { id });
      if (message) throw new Error(message);
      if (result) return result;
    }
  } finally {
    await ask("runs/forget", { id });
  }
}

/** @param {Record<string, any>} witness */
function positionOf(witness) {
  const keys = Object.entries(witness).filter(([key]) => !["legal", "verdicts", "example", "opened"].includes(key));
  return { ...Object.fromEntries(keys.map(([key, value]) => [key, String(value)])), opened: witness.opened ? "" : "no" };
}
