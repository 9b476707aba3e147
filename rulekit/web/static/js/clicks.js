// A click is lost if its button is redrawn between the press and the release, so news from the server waits for the release.

const LONGEST_CLICK_MS = 500; // a longer press is a drag, or has opened a menu that hides the release

/** @type {Promise<unknown>} */
let lastClick = Promise.resolve();

addEventListener("pointerdown", () => {
  lastClick = new Promise((resolve) => {
    addEventListener("pointerup", () => setTimeout(resolve), { once: true });
    setTimeout(resolve, LONGEST_CLICK_MS);
  });
});

/** Return a promise that is kept once no click is under way. */
export function endOfClick() {
  return lastClick;
}
