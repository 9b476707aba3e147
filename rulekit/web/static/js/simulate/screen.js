// The Simulate screen. The server keeps the runs, so they go on while another screen is open.
import { ask, coalesced } from "../api.js";
import { fill, h } from "../dom.js";
import { Drafts } from "../drafts.js";
import { runForm } from "./form.js";
import { isActive, RunCard } from "./run.js";

/** @import { Start } from "../types.js" */
/** @import { Run } from "./run.js" */

const POLL_MS = 400;

/** @param {HTMLElement} main @param {Start} start */
export async function open(main, start) {
  /** @type {Map<string, RunCard>} */
  const cards = new Map();
  const empty = h("p", { class: "card faint" }, "Choose what to run, and press Run. The reports appear here.");
  const list = h("div", { class: "stack" }, empty);
  let timer = 0;

  const refresh = coalesced(async () => {
    /** @type {Run[]} */
    const runs = (await ask("runs/list")).runs.filter((/** @type {Run} */ run) => run.kind !== "diff");
    for (const [id, card] of cards) {
      if (!runs.some((run) => run.id === id)) card.element.remove();
    }
    for (const run of runs) {
      const card = cards.get(run.id) ?? new RunCard(run, refresh);
      if (!cards.has(run.id)) list.prepend(card.element);
      cards.set(run.id, card);
      await card.update(run);
    }
    empty.hidden = runs.length > 0;
    clearTimeout(timer);
    if (runs.some(isActive)) timer = setTimeout(refresh, POLL_MS);
  });

  /** @param {object} order */
  async function run(order) {
    await ask("runs/start", { ...order, drafts: new Drafts(start.folderId).texts() });
    await refresh();
    list.firstElementChild?.scrollIntoView({ block: "nearest", behavior: "smooth" });
  }

  fill(main, h("div", { class: "simulate" }, h("h1", { class: "unseen" }, "Simulate"), runForm(start, run), list));
  await refresh();
}
