// Opens the screen that the address names.
import { ask } from "./api.js";
import { fill, h, setAddress, withCode } from "./dom.js";
import { messageOf, report } from "./messages.js";

const SCREENS = {
  "": () => import("./home.js"),
  rules: () => import("./rules/screen.js"),
  judge: () => import("./judge/screen.js"),
  simulate: () => import("./simulate/screen.js"),
  play: () => import("./play/screen.js"),
};

const name = /** @type {keyof SCREENS} */ (location.pathname.split("/").at(-1));
const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const link = document.querySelector(`nav a[href="${name}"]`);

addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  report(event.reason);
});
setAddress({ token: "" }); // the token is in a cookie by now, and a bookmark should not hold it
link?.setAttribute("aria-current", "page");
document.title = link ? `${link.textContent} · Rulekit` : "Rulekit";

try {
  const [screen, start] = await Promise.all([SCREENS[name](), ask("start")]);
  if (start.isGuest) hideOtherScreens();
  await screen.open(main, start);
} catch (failure) {
  const startAgain = h("a", { href: name || "./" }, "Open this screen afresh");
  fill(main, h("div", { class: "stack" }, h("p", { class: "banner bad", role: "alert" }, withCode(messageOf(failure))), startAgain));
}

function hideOtherScreens() {
  document.querySelector(".brand")?.removeAttribute("href");
  document.querySelectorAll("nav a:not([aria-current])").forEach((other) => other.remove());
}
