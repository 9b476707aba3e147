// The variant file that is open, with its text on disk and its text on the screen.
import { ask } from "../api.js";
import { Drafts } from "../drafts.js";

/** @import { Start } from "../types.js" */
/** @typedef {{text: string, version: string}} OnDisk */

export class OpenFile {
  /** @param {Start} start @param {string} name */
  static async open(start, name) {
    const file = new OpenFile(start, name, await ask("files/open", { file: name }));
    if (!file.onDisk.version && !file.hasChanges) throw new Error(`There is no file ${name} in this folder.`);
    return file;
  }

  /** @param {Start} start @param {string} name @param {OnDisk} onDisk */
  constructor(start, name, onDisk) {
    this.name = name;
    this.isShipped = Object.hasOwn(start.titles, name);
    this.drafts = new Drafts(start.folderId);
    this.onDisk = onDisk;
    this.text = onDisk.text;
    this.basedOn = onDisk.version;
    this.#takeUpDraft();
  }

  /** Read the file and its draft again, because another tab has changed them. */
  async refresh() {
    this.onDisk = await ask("files/open", { file: this.name });
    this.#takeUpDraft();
  }

  #takeUpDraft() {
    const draft = this.drafts.get(this.name) ?? this.onDisk;
    this.text = draft.text;
    this.basedOn = draft.version;
    if (!this.hasChanges) this.setText(draft.text);
  }

  get hasChanges() {
    return this.text !== this.onDisk.text;
  }

  /** Return what the server needs in order to see the file as it is on the screen. */
  get request() {
    const drafts = this.drafts.texts();
    if (!this.isShipped) drafts[this.name] = this.text;
    return { file: this.name, text: this.text, drafts };
  }

  /** @param {string} text */
  setText(text) {
    this.text = text;
    if (this.hasChanges) {
      this.drafts.set(this.name, { text, version: this.basedOn });
    } else {
      this.basedOn = this.onDisk.version;
      this.drafts.remove(this.name);
    }
  }

  /** Save the text, and return whether that was done. It is not done if the file on disk has changed. */
  async save(replacing = this.basedOn) {
    const { saved, text, version } = await ask("files/save", { file: this.name, text: this.text, version: replacing });
    this.onDisk = { text, version };
    if (saved) this.basedOn = version;
    this.setText(this.text);
    return saved || !this.hasChanges;
  }
}
