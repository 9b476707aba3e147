// Requests to the server.
import { endOfClick } from "./clicks.js";
import { tell } from "./messages.js";

const SLOW_MS = 500;
export const NO_SERVER = "The server does not answer. If `rulekit web` has stopped, start it again. Nothing here is lost.";

/**
 * Send a request, and return its answer. An error that the server reports is thrown, with a message for the user.
 * @param {string} name @param {object} request
 * @returns {Promise<any>}
 */
export async function ask(name, request = {}) {
  const stopWatching = watchForNotice();
  const options = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(request) };
  const response = await fetch(`api/${name}`, options).catch(() => null);
  stopWatching();
  if (!response) throw new Error(NO_SERVER);
  const isJson = response.headers.get("Content-Type") === "application/json";
  const answer = isJson ? await response.json() : { error: await response.text() };
  await endOfClick();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

/** While a request is slow, show the server's reason if it has one. Return the function that ends this. */
function watchForNotice() {
  let isWaiting = true;
  let shown = "";
  let remove = () => {};
  const timer = setInterval(async () => {
    const answer = await fetch("api/notice").then((response) => response.json()).catch(() => ({}));
    if (isWaiting && answer.notice && answer.notice !== shown) {
      shown = answer.notice;
      remove = tell(shown, { stays: true });
    }
  }, SLOW_MS);
  return () => {
    isWaiting = false;
    clearInterval(timer);
    remove();
  };
}

/**
 * Return a function that runs `work`, but never twice at once. Calls that come in the meantime lead to one more run.
 * @param {() => Promise<void>} work
 */
export function coalesced(work) {
  let isRunning = false;
  let isWanted = false;
  return async () => {
    isWanted = true;
    if (isRunning) return;
    isRunning = true;
    try {
      while (isWanted) {
        isWanted = false;
        await work();
      }
    } finally {
      isRunning = false;
    }
  };
}

/** Return a function that runs pieces of work one after another, so that quick taps keep their order. */
export function queue() {
  /** @type {Promise<unknown>} */
  let last = Promise.resolve();
  return (/** @type {() => Promise<unknown>} */ work) => {
    const result = last.then(work);
    last = result.catch(() => {});
    return result;
  };
}
