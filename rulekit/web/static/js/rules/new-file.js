// The dialog that starts a new variant file.
import { ask } from "../api.js";
import { field, form, h } from "../dom.js";
import { openDialog } from "../messages.js";
import { variantSelect } from "../variants.js";

/** @import { Start } from "../types.js" */

/** @param {Start} start @param {string} parent */
export function askForNewFile(start, parent) {
  const name = h("input", { required: true, autofocus: true, maxlength: 60, placeholder: "kitchen", autocapitalize: "off" });
  const title = h("p", { class: "faint" }, start.titles[parent] ?? "");
  const parents = variantSelect(start, parent, { onchange: () => title.replaceChildren(start.titles[parents.value] ?? "") });

  async function create() {
    const { file } = await ask("files/new", { name: name.value, parent: parents.value });
    location.href = `rules?${new URLSearchParams({ file, tab: "cookbook" })}`;
  }

  const submit = h("button", { class: "primary" }, "Create");
  openDialog("Start a new variant", form(create, field("Name", name), field("Begin with the rules of", parents), title, submit));
}
