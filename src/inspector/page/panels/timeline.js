// The history as a track to scrub along.
import { commandButton, named } from "../commands/commands.js";
import { pause, seek } from "../commands/playback.js";
import { canEdit, isPlayMode, isRunning, replayedFrom, status } from "../state.js";
import { Surface, drawRule } from "../ui/canvas.js";
import { fill, make, setText } from "../ui/dom.js";
import { followDrag, newGesture } from "../ui/drag.js";
import { onKeys } from "../ui/keys.js";
import { clamp, roundStep } from "../ui/numbers.js";
import { themed } from "../ui/theme.js";

const INSET = 8;
const LABEL_PIXELS = 70;
const LEAP_TICKS = 60;

/** @type {import("../ui/canvas.js").Painter} */
function paint(pen, width, height) {
  const { history, tick } = status.value;
  pen.textBaseline = "middle";
  if (!history) {
    pen.fillStyle = themed("text-faint");
    pen.font = `11px ${themed("font")}`;
    const hint = isPlayMode()
      ? "This game keeps no history."
      : "Play, then scrub back through what happened.";
    pen.fillText(hint, INSET + 4, height / 2);
    return;
  }
  const span = Math.max(history.last - history.first, 1);
  const xOf = (/** @type {number} */ at) =>
    INSET + ((at - history.first) / span) * (width - 2 * INSET);
  const head = xOf(tick);
  pen.fillStyle = themed("accent-wash");
  pen.fillRect(0, 0, head, height);
  if (replayedFrom.value !== null) {
    pen.fillStyle = themed("path-new");
    pen.fillRect(xOf(replayedFrom.value), height - 2, width, 2);
  }
  const step = Math.max(1, roundStep((span * LABEL_PIXELS) / width));
  pen.fillStyle = themed("text-soft");
  for (let at = Math.ceil(history.first / step) * step; at <= history.last; at += step) {
    const x = xOf(at);
    drawRule(pen, { x }, themed("grid-axis"));
    if (x + 4 + pen.measureText(String(at)).width < width - INSET - 2) {
      pen.fillText(String(at), x + 4, height / 2);
    }
  }
  pen.fillStyle = themed("accent");
  pen.beginPath();
  pen.roundRect(head - 2, 0, 4, height, 2);
  pen.fill();
}

/** @param {number} share of the way from the oldest tick to the latest */
function tickAt(share) {
  const { first, last } = status.value.history ?? { first: 0, last: 0 };
  return Math.round(first + clamp(share, 0, 1) * (last - first));
}

/**
 * Pauses first: while the game plays, its oldest ticks go faster than the page hears of it.
 * @returns {(where: () => number) => void} seeks, to a tick that is worked out after the pause
 */
function beginSeeking() {
  const paused = isRunning() ? pause() : Promise.resolve(true);
  const gesture = newGesture();
  return (where) => paused.then((isPaused) => isPaused && seek(where(), gesture));
}

const canSeek = () => canEdit() && !!status.value.history;

/**
 * @param {Surface} track
 * @param {PointerEvent} start
 */
function scrub(track, start) {
  if (start.button === 0 && canSeek()) {
    const goTo = beginSeeking();
    const move = (/** @type {PointerEvent} */ event) =>
      goTo(() => tickAt((track.pointOf(event)[0] - INSET) / (track.width - 2 * INSET)));
    move(start);
    followDrag(start, { move });
  }
}

/** @param {number} ticks */
const tickAfter = (ticks) => clamp(status.value.tick + ticks, tickAt(0), tickAt(1));

/** @type {Record<string, () => number>} */
const KEYS = {
  ArrowLeft: () => tickAfter(-1),
  ArrowRight: () => tickAfter(1),
  PageDown: () => tickAfter(-LEAP_TICKS),
  PageUp: () => tickAfter(LEAP_TICKS),
  Home: () => tickAt(0),
  End: () => tickAt(1),
};

/** @param {HTMLElement} panel */
export function mountTimeline(panel) {
  const track = new Surface({ role: "slider", "aria-label": "History", tabindex: 0 }, paint);
  track.element.addEventListener("pointerdown", (event) => scrub(track, event));
  onKeys(track.element, KEYS, (where) => canSeek() && beginSeeking()(where));
  replayedFrom.listen(() => track.redraw());
  const replay = commandButton(named.replay, "replay");
  replay.className = "";
  replay.append("Replay");
  replay.title = "Run the same input again from here, under the scripts as they are now (R)";
  const readout = make("span", { id: "tick" });
  const back = commandButton(named.back, "back");
  fill(panel, back, make("div", "track", track.element), readout, replay);

  status.watch(({ tick, history }) => {
    setText(readout, `tick ${tick}`);
    track.element.ariaValueMin = String(history?.first ?? tick);
    track.element.ariaValueMax = String(history?.last ?? tick);
    track.element.ariaValueNow = String(tick);
    track.redraw();
  });
}
