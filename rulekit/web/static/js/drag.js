// Dragging tiles with a mouse, a pen or a finger.
import { tiles } from "./tile.js";

/** @import { Destination, Face } from "./types.js" */

const FAR_ENOUGH = 8; // in pixels; a shorter move is a tap

/**
 * Follow a press. If it becomes a drag, show the tiles under the pointer, and report where they are dropped.
 * @param {PointerEvent} press @param {() => Face[]} faces @param {(destination: Destination) => void} drop
 */
export function followPress(press, faces, drop) {
  if (press.button !== 0) return;
  const listening = new AbortController();
  const { signal } = listening;
  /** @type {HTMLElement | null} */
  let dragged = null;

  /** @param {PointerEvent} event */
  function move(event) {
    const distance = Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY);
    if (!dragged && distance < FAR_ENOUGH) return;
    dragged ??= document.body.appendChild(tiles(faces()));
    dragged.classList.add("dragged");
    dragged.style.left = `${event.clientX}px`;
    dragged.style.top = `${event.clientY}px`;
    highlight(rowAt(event));
  }

  /** @param {PointerEvent} event */
  function end(event) {
    listening.abort();
    highlight(null);
    if (!dragged) return;
    dragged.remove();
    ignoreNextClick();
    const row = event.type === "pointerup" ? rowAt(event) : null;
    if (row) drop({ target: Number(row.dataset.row), place: placeIn(row, event), space: row.dataset.space });
  }

  addEventListener("pointermove", move, { signal });
  addEventListener("pointerup", end, { signal });
  addEventListener("pointercancel", end, { signal });
}

/** @param {PointerEvent} event @returns {HTMLElement | null} */
function rowAt(event) {
  return document.elementFromPoint(event.clientX, event.clientY)?.closest("[data-row]") ?? null;
}

/** @param {HTMLElement | null} row */
function highlight(row) {
  document.querySelector(".is-over")?.classList.remove("is-over");
  row?.classList.add("is-over");
}

/** Return how many tiles of a row lie before the pointer. @param {HTMLElement} row @param {PointerEvent} event */
function placeIn(row, event) {
  const boxes = [...row.querySelectorAll(":scope > .tiles > .tile")].map((each) => each.getBoundingClientRect());
  const gaps = boxes.map((box) => Math.hypot(box.x + box.width / 2 - event.clientX, 3 * (box.y + box.height / 2 - event.clientY)));
  const nearest = gaps.indexOf(Math.min(...gaps)); // height counts more, so that a tile in the same line is preferred
  if (nearest < 0) return 0;
  return event.clientX < boxes[nearest].x + boxes[nearest].width / 2 ? nearest : nearest + 1;
}

/** A drag that ends on the tile where it began would otherwise count as a tap too. */
function ignoreNextClick() {
  const ignore = (/** @type {Event} */ event) => event.stopPropagation();
  addEventListener("click", ignore, { capture: true, once: true });
  setTimeout(() => removeEventListener("click", ignore, { capture: true }));
}
