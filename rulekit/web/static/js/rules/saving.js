// Saves the open file, and asks what to do if the file on disk has changed.
import { button, download, h } from "../dom.js";
import { openDialog, tell } from "../messages.js";

/** @import { OpenFile } from "./file.js" */

/** @param {OpenFile} file @param {(text: string, message: string) => void} replaceText @param {() => void} onSaved */
export async function save(file, replaceText, onSaved, replacing = file.basedOn) {
  if (await file.save(replacing)) {
    onSaved();
    tell(`${file.name} was saved.`);
    return;
  }
  const { text, version } = file.onDisk;
  const keepMine = () => {
    dialog.close();
    return save(file, replaceText, onSaved, version);
  };
  const takeTheirs = () => {
    dialog.close();
    replaceText(text, "The text from disk is shown.");
  };
  const dialog = openDialog(
    "The file has changed on disk",
    h(
      "div",
      { class: "stack" },
      h("p", {}, `Something else has changed ${file.name} since you began to edit it here, so nothing has been saved.`),
      h("details", {}, h("summary", {}, "The text that is on disk now"), h("pre", {}, text)),
      button("Replace it with my text", keepMine),
      button("Drop my changes, and use the text on disk", takeTheirs),
      button("Download my text as a separate file", () => download(file.name, file.text, "text/plain")),
    ),
  );
}
