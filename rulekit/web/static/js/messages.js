// Short messages at the foot of the page, and dialogs.
import { button, h, withCode } from "./dom.js";

const area = /** @type {HTMLElement} */ (document.getElementById("messages"));

/**
 * Show a message in place of the last one, and return a function that removes it.
 * @param {string} text
 * @param {{isBad?: boolean, stays?: boolean, action?: [string, () => void]}} options
 */
export function tell(text, { isBad = false, stays = false, action } = {}) {
  const message = h("div", { class: isBad ? "message bad" : "message" }, h("span", {}, withCode(text)));
  const remove = () => message.remove();
  if (action) {
    const [label, act] = action;
    message.append(button(label, act, { class: "small" }));
    message.addEventListener("click", remove);
  }
  const front = document.querySelector("dialog[open]") ?? document.body; // a dialog dims all that is outside it
  if (area.parentElement !== front) front.append(area);
  area.replaceChildren(message);
  if (!stays) setTimeout(remove, isBad || action ? 9000 : 4000);
  return remove;
}

/** @param {unknown} failure */
export function messageOf(failure) {
  return failure instanceof Error ? failure.message : String(failure);
}

/** Show an error in the open dialog, which would hide any other message. @param {unknown} failure */
export function report(failure) {
  const inDialog = document.querySelector("dialog[open] > .stack > [role=alert]");
  if (inDialog) inDialog.replaceChildren(...withCode(messageOf(failure)));
  else tell(messageOf(failure), { isBad: true });
}

/** Open a dialog, which is removed once it is closed. @param {string} title @param {Node} content */
export function openDialog(title, content, { isWide = false } = {}) {
  const close = button("Close", () => dialog.close(), { class: "small" });
  const onclose = () => {
    if (dialog.contains(area)) document.body.append(area);
    dialog.remove();
  };
  const dialog = h(
    "dialog",
    { class: isWide && "wide", "aria-label": title, onclose },
    h(
      "div",
      { class: "stack" },
      h("div", { class: "row" }, h("h2", { class: "grow" }, title), close),
      h("p", { class: "banner bad", role: "alert" }),
      content,
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}
