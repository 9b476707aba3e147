// The Rules screen. The editor, the settings, the cookbook and the joker questions all change the same text.
import { ask, coalesced, queue } from "../api.js";
import { drawDocument } from "../document.js";
import { button, fill, h, parameter, setAddress, tabs } from "../dom.js";
import { report, tell } from "../messages.js";
import { startGame } from "../play/address.js";
import { lastVariant, rememberVariant, variantSelect } from "../variants.js";
import { Cookbook } from "./cookbook.js";
import { Editor } from "./editor.js";
import { exampleList } from "./examples.js";
import { OpenFile } from "./file.js";
import { askForNewFile } from "./new-file.js";
import { jokerQuestions } from "./questions.js";
import { save } from "./saving.js";
import { SettingsForm } from "./settings.js";

/** @import { Start } from "../types.js" */
/** @import { Example } from "./examples.js" */
/** @import { Problem } from "./highlight.js" */
/** @typedef {(name: string, request: object, message: string) => Promise<boolean>} Edit Returns whether the text changed. */

const TABS = { cookbook: "House rules", jokers: "Jokers", settings: "Settings", text: "Text", examples: "Examples", sheet: "Sheet" };
const PAUSE_MS = 250; // the sheet waits for a pause in the typing, so that it never delays the problems

/** @param {HTMLElement} main @param {Start} start */
export async function open(main, start) {
  const file = await OpenFile.open(start, parameter("file") || lastVariant(start));
  rememberVariant(start, file.name);
  setAddress({ file: file.name });
  fill(main, new RulesScreen(start, file).element);
}

class RulesScreen {
  tab = Object.hasOwn(TABS, parameter("tab")) ? parameter("tab") : "text";
  failingExamples = 0;
  describing = 0;
  inOrder = queue();
  toolbar = h("div", { class: "toolbar row not-printed" });
  tabBar = h("div");
  examples = h("div", { class: "card stack" });
  stale = h("p", { class: "banner not-printed" });
  sheet = h("div");
  check = coalesced(() => this.#check());
  describe = coalesced(() => this.#describe());

  /** @param {Start} start @param {OpenFile} file */
  constructor(start, file) {
    this.start = start;
    this.file = file;
    const edit = this.#edit.bind(this);
    this.editor = new Editor({
      keywords: start.keywords,
      isReadOnly: file.isShipped,
      onChange: (text) => this.#setText(text),
      complete: (before) => ask("rules/complete", { ...file.request, before }),
    });
    this.settings = new SettingsForm(edit);
    this.cookbook = new Cookbook(start.recipes, edit);
    this.panels = {
      cookbook: this.cookbook.element,
      jokers: jokerQuestions(file, edit),
      settings: this.settings.element,
      text: this.editor.element,
      examples: this.examples,
    };
    this.element = h(
      "div",
      { class: "rules" },
      h("h1", { class: "unseen not-printed" }, `The rules of ${file.name}`),
      this.toolbar,
      h("div", { class: "stack not-printed" }, this.tabBar, Object.values(this.panels)),
      h("section", { class: "sheet card printed", "aria-label": "Rule sheet", tabindex: 0 }, this.stale, this.sheet),
    );
    addEventListener("keydown", (event) => this.#onKey(event));
    file.drafts.watch(file.name, coalesced(() => file.refresh().then(() => this.#showText())));
    this.#showTab(this.tab);
    this.#showText();
  }

  /** @param {string} tab */
  #showTab(tab) {
    this.tab = tab;
    setAddress({ tab });
    this.element.dataset.showing = tab;
    for (const [name, panel] of Object.entries(this.panels)) panel.hidden = name !== tab;
    const titles = { ...TABS, examples: this.failingExamples ? "Examples ✗" : TABS.examples };
    fill(this.tabBar, tabs("Ways to edit", titles, tab, (name) => this.#showTab(name)));
  }

  #drawToolbar() {
    const { start, file } = this;
    const onchange = () => location.assign(`rules?${new URLSearchParams({ file: picker.value, tab: this.tab })}`);
    const picker = variantSelect(start, file.name, { "aria-label": "Variant", "data-key": "variant", onchange });
    const discard = () => this.#replaceText(file.onDisk.text, "Your changes were dropped.");
    let status = file.hasChanges ? "Not saved yet." : "All changes are saved.";
    if (file.isShipped) status = "This game comes with Rulekit. To change it, start a new variant from it.";
    fill(
      this.toolbar,
      picker,
      button("New", () => askForNewFile(start, file.isShipped ? file.name : "classic"), { class: file.isShipped && "primary" }),
      !file.isShipped && button("Save", () => this.#save(), { class: file.hasChanges && "primary" }),
      h("span", { class: "faint grow", role: "status" }, status, " ", file.hasChanges && button("Drop the changes", discard, { class: "small" })),
      button("Play", () => startGame({ variant: file.name, drafts: file.request.drafts }), { "aria-label": "Play this variant" }),
      button("Print", () => print(), { "aria-label": "Print the rule sheet" }),
    );
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if ((event.ctrlKey || event.metaKey) && event.key === "s" && !this.file.isShipped) {
      event.preventDefault();
      this.#save();
    }
  }

  #save() {
    return this.inOrder(() => save(this.file, this.#replaceText.bind(this), () => this.#drawToolbar()));
  }

  /** @param {string} text */
  #setText(text) {
    this.file.setText(text);
    this.#showText();
  }

  #showText() {
    this.editor.setText(this.file.text);
    this.#drawToolbar();
    this.check();
  }

  /** Change the whole text, and offer to undo that. @param {string} text @param {string} message */
  #replaceText(text, message) {
    const before = this.file.text;
    this.#setText(text);
    const undo = () => this.file.text === text && this.#setText(before);
    tell(message, { action: ["Undo", undo] });
  }

  /** @type {Edit} */
  async #edit(name, request, message) {
    if (this.file.isShipped) {
      askForNewFile(this.start, this.file.name);
      return false;
    }
    try {
      await this.inOrder(async () => this.#replaceText((await ask(name, { ...this.file.request, ...request })).text, message));
      return true;
    } catch (failure) {
      report(failure);
      return false;
    }
  }

  async #check() {
    clearTimeout(this.describing);
    const request = this.file.request;
    /** @type {{problems: Problem[]}} */
    const { problems } = await ask("rules/check", request);
    if (request.text !== this.file.text) return;
    this.editor.showProblems(problems);
    const isBroken = problems.some((problem) => problem.severity === "error");
    const lastValid = this.sheet.hasChildNodes() ? "This sheet shows the last version that had none." : "The sheet appears once it is fixed.";
    fill(this.stale, isBroken && `The text has an error. ${lastValid}`);
    if (isBroken) fill(this.examples, h("p", { class: "banner" }, "The examples cannot be run while the text has an error. The Text tab shows it."));
    const isTyping = document.activeElement === this.editor.area;
    if (!isBroken) this.describing = setTimeout(this.describe, isTyping ? PAUSE_MS : 0);
  }

  async #describe() {
    const request = this.file.request;
    const found = await ask("rules/describe", request).catch((failure) => {
      if (request.text === this.file.text) throw failure;
    });
    if (!found) return;
    fill(this.sheet, drawDocument(found.sheet));
    this.settings.update(found.settings);
    this.cookbook.update(found.recipes);
    const goToLine = (/** @type {number} */ line) => {
      this.#showTab("text");
      this.editor.goTo(line);
    };
    const remove = (/** @type {Example} */ { title, content }) => this.#edit("edit/remove-example", { title, content }, "The example was removed.");
    fill(this.examples, exampleList(found.examples, goToLine, remove));
    this.failingExamples = found.examples.filter((/** @type {Example} */ example) => example.failure).length;
    this.#showTab(this.tab);
  }
}
