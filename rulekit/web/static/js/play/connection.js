// The one event stream of a tab. It comes back by itself after sleep, a lost network or a restart of the server.
import { endOfClick } from "../clicks.js";

/** @import { Sitting, View } from "./types.js" */

const RETRY_MS = 1000;
const SILENCE_MS = 12_000; // the server speaks every few seconds

/**
 * @param {Sitting} sitting
 * @param {{onView: (view: View) => void, onTrouble: (message: string) => void}} listeners An empty message ends the trouble.
 */
export function follow({ game, seat }, { onView, onTrouble }) {
  /** @type {EventSource | null} */
  let source = null;
  let timer = 0;

  function reconnectIn(/** @type {number} */ milliseconds) {
    clearTimeout(timer);
    timer = setTimeout(connect, milliseconds);
  }

  function connect() {
    source?.close();
    clearTimeout(timer);
    if (document.hidden) return; // a browser allows only six connections to one server, so a hidden tab gives up its own
    source = new EventSource(`api/games/events?${new URLSearchParams({ game, seat: String(seat) })}`);
    source.onmessage = ({ data }) => {
      const { view, error } = JSON.parse(data);
      reconnectIn(SILENCE_MS);
      onTrouble(error ?? "");
      if (error) source?.close();
      if (view) endOfClick().then(() => onView(view));
    };
    const attempt = source;
    source.onerror = async () => {
      attempt.close();
      const reason = await reasonForFailure();
      if (source !== attempt) return;
      onTrouble(reason);
      reconnectIn(RETRY_MS);
    };
    reconnectIn(SILENCE_MS);
  }

  document.addEventListener("visibilitychange", connect);
  addEventListener("online", connect);
  connect();
}

/** Return why the stream has failed. An event stream does not tell a refusal from a server that has gone. */
async function reasonForFailure() {
  const response = await fetch("api/notice", { signal: AbortSignal.timeout(RETRY_MS) }).catch(() => null);
  if (response?.status === 403) return response.text();
  return "The connection is lost. The game is saved, and it goes on when the connection is back.";
}
