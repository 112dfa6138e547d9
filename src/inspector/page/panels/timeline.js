// The history as a track to scrub along.
import { commandButton, named } from "../commands/commands.js";
import { seek } from "../commands/playback.js";
import { canEdit, isPlayMode, status } from "../state.js";
import { Surface, strokeThrough } from "../ui/canvas.js";
import { fill, make, setText } from "../ui/dom.js";
import { followDrag, newGesture } from "../ui/drag.js";
import { clamp, roundStep } from "../ui/numbers.js";
import { themed } from "../ui/theme.js";

const INSET = 8;
const LABEL_PIXELS = 70;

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
  const step = Math.max(1, roundStep((span * LABEL_PIXELS) / width));
  pen.fillStyle = themed("text-faint");
  for (let at = Math.ceil(history.first / step) * step; at <= history.last; at += step) {
    const x = Math.round(xOf(at)) + 0.5;
    strokeThrough(
      pen,
      [
        [x, 0],
        [x, height],
      ],
      themed("line"),
    );
    pen.fillText(String(at), x + 4, height / 2);
  }
  pen.fillStyle = themed("accent");
  pen.beginPath();
  pen.roundRect(head - 2, 0, 4, height, 2);
  pen.fill();
}

/**
 * @param {Surface} track
 * @param {PointerEvent} start
 */
function scrub(track, start) {
  const { history } = status.value;
  if (!history || !canEdit()) {
    return;
  }
  const gesture = newGesture();
  const move = (/** @type {PointerEvent} */ event) => {
    const share = clamp((track.pointOf(event)[0] - INSET) / (track.width - 2 * INSET), 0, 1);
    seek(Math.round(history.first + share * (history.last - history.first)), gesture);
  };
  move(start);
  followDrag(start, { move });
}

/** @param {HTMLElement} panel */
export function mountTimeline(panel) {
  const track = new Surface({ role: "slider", "aria-label": "History", tabindex: 0 }, paint);
  track.element.addEventListener("pointerdown", (event) => scrub(track, event));
  track.element.addEventListener("keydown", ({ key }) => {
    const command = { ArrowLeft: named.back, ArrowRight: named.step }[key];
    return command?.isEnabled() && command.run();
  });
  const replay = commandButton(named.replay, "replay");
  replay.className = "";
  replay.append("Replay");
  replay.title = "Run the same input again from here, under the scripts as they are now (R)";
  const readout = make("output", { id: "tick" });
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
