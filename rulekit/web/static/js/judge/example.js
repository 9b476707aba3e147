// The dialog that adds a turn to a variant file as an example.
import { ask } from "../api.js";
import { field, form, h, select } from "../dom.js";
import { openDialog, tell } from "../messages.js";
import { OpenFile } from "../rules/file.js";
import { lastVariant } from "../variants.js";

/** @import { Start } from "../types.js" */

/** @param {Start} start @param {Record<string, string>} position */
export function askForExample(start, position) {
  const files = start.files.length > 0 ? select(start.files, lastVariant(start)) : null;
  const name = h("input", { required: true, value: "our-rules", autocapitalize: "off" });
  const title = h("input", { placeholder: "freeing a joker from a group", maxlength: 100 });
  const verdict = select([["legal", "We allow this turn"], ["illegal", "We do not allow this turn"]]);

  async function chosenFile() {
    if (files) return files.value;
    const { file } = await ask("files/new", { name: name.value, parent: "classic" });
    start.files.push(file);
    return file;
  }

  async function add() {
    const file = await OpenFile.open(start, await chosenFile());
    const hadChanges = file.hasChanges;
    const request = { ...file.request, title: title.value, position, is_legal: verdict.value === "legal" };
    const { text, passes } = await ask("edit/example", request);
    file.setText(text);
    const isSaved = !hadChanges && (await file.save());
    dialog.close();
    const result = passes ? "Your rules agree with it." : "Your rules give the other verdict, so it fails for now.";
    const show = () => location.assign(`rules?${new URLSearchParams({ file: file.name, tab: "examples" })}`);
    tell(`The example was added to ${isSaved ? "" : "the unsaved text of "}${file.name}. ${result}`, { action: ["Show", show] });
  }

  const where = files ? field("File", files) : field("Name of a new variant", name, "It begins with the classic rules.");
  const submit = h("button", { class: "primary" }, "Add the example");
  const dialog = openDialog("Keep this turn as an example", form(add, where, field("Your verdict", verdict), field("Title", title), submit));
}
