// Text that is not saved yet. It is kept in the browser, so that a reload loses nothing and every screen can use it.

/** @typedef {{text: string, version: string}} Draft `version` is that of the file on which the text is based. */

export class Drafts {
  /** @param {string} folderId */
  constructor(folderId) {
    this.prefix = `draft/${folderId}/`;
  }

  /** @param {string} file @returns {Draft | null} */
  get(file) {
    return JSON.parse(localStorage.getItem(this.prefix + file) ?? "null");
  }

  /** @param {string} file @param {Draft} draft */
  set(file, draft) {
    localStorage.setItem(this.prefix + file, JSON.stringify(draft));
  }

  /** @param {string} file */
  remove(file) {
    localStorage.removeItem(this.prefix + file);
  }

  /** Call a function whenever another tab changes or saves a file's draft. @param {string} file @param {() => void} listener */
  watch(file, listener) {
    addEventListener("storage", (event) => event.key === this.prefix + file && listener());
  }

  /** Return the text of each draft, by the name of its file. @returns {Record<string, string>} */
  texts() {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(this.prefix));
    const files = keys.map((key) => key.slice(this.prefix.length));
    return Object.fromEntries(files.map((file) => [file, this.get(file)?.text ?? ""]));
  }
}
