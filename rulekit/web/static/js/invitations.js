// The links and QR codes with which guests join from their phones.
import { ask } from "./api.js";
import { h, withCode } from "./dom.js";

/** @param {string} game Without a game, there is only the link to the Judge screen. */
export async function invitationList(game) {
  /** @type {{invitations: {name: string, link: string, qr: string}[]}} */
  const { invitations } = await ask("games/invitations", { game });
  if (invitations.length === 0) {
    return h("p", { class: "banner" }, withCode("To let people join from their phones, stop Rulekit and start it again with `rulekit web --share`. The game is saved."));
  }
  const cards = invitations.map(({ name, link, qr }) =>
    h(
      "section",
      { class: "stack tight" },
      h("h3", {}, name),
      h("img", { src: qr, alt: `The QR code for ${name}` }),
      h("a", { href: link, target: "_blank", rel: "noreferrer" }, link),
    ),
  );
  const how = "Each person scans their own code, on a phone that is on the same network. Whoever has a seat's link can see its rack.";
  return h("div", { class: "stack" }, h("p", {}, how), h("div", { class: "invitations" }, cards));
}
