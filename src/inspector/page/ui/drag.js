const CLICK_SLACK = 3; // pixels

/**
 * @typedef {object} DragHandlers
 * @property {(event: PointerEvent, dx: number, dy: number) => void} move from where it began
 * @property {(hasMoved: boolean, isCancelled: boolean) => void} [end]
 */

/**
 * Follows a pointer that has gone down until it goes up. A twitch is still a click.
 * @param {PointerEvent} start
 * @param {DragHandlers} handlers
 */
export function followDrag(start, { move, end }) {
  const stop = new AbortController();
  const options = { signal: stop.signal };
  let hasMoved = false;

  /** @param {PointerEvent} event */
  function onMove(event) {
    const dx = event.clientX - start.clientX;
    const dy = event.clientY - start.clientY;
    hasMoved ||= Math.hypot(dx, dy) > CLICK_SLACK;
    if (hasMoved) {
      document.body.classList.add("dragging");
      move(event, dx, dy);
    }
  }

  /** @param {PointerEvent} event */
  function onEnd(event) {
    stop.abort();
    document.body.classList.remove("dragging");
    end?.(hasMoved, event.type === "pointercancel");
  }

  addEventListener("pointermove", onMove, options);
  addEventListener("pointerup", onEnd, options);
  addEventListener("pointercancel", onEnd, options);
}

/** A name for the edits of one drag, which makes them one undo step. */
export const newGesture = () => crypto.randomUUID();
