// A sequence of numbers or vectors as a line for each part, inside its envelope.
import { fillDot, strokeThrough } from "../ui/canvas.js";
import { brief, roundStep, snap } from "../ui/numbers.js";
import { themed } from "../ui/theme.js";

/** @import { Keypoint, SequenceEditor } from "./sequence.js" */

const INSET = 9;
const AXES = ["axis-x", "axis-y", "axis-z", "text-faint"];

/**
 * @param {Keypoint} keypoint
 * @returns {number[]}
 */
const partsOf = (keypoint) => [keypoint.value].flat().map(Number);

export class CurveView {
  low = 0;
  high = 1;
  height = 1;

  /** @param {number} value */
  yOf(value) {
    return INSET + ((this.high - value) / (this.high - this.low)) * (this.height - 2 * INSET);
  }

  /** @param {Keypoint[]} keypoints */
  fit(keypoints) {
    const reached = keypoints.flatMap((keypoint) =>
      partsOf(keypoint).flatMap((part) =>
        [-1, 1].map((side) => part + side * (keypoint.envelope ?? 0)),
      ),
    );
    const [low, high] = [Math.min(0, ...reached), Math.max(0, ...reached)];
    const step = roundStep((high - low || 1) / 2);
    this.low = Math.floor(low / step) * step;
    this.high = high === low ? 1 : Math.ceil(high / step) * step;
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {SequenceEditor} editor
   */
  paint(pen, editor) {
    const { keypoints } = editor;
    this.height = editor.surface.height;
    if (!editor.isHeld) {
      this.fit(keypoints);
    }
    this.paintScale(pen, editor);
    const parts = partsOf(keypoints[0]);
    parts.forEach((_, part) => {
      const color = themed(parts.length > 1 ? AXES[part] : "accent");
      const line = (/** @type {number} */ side) =>
        keypoints.map((it) => [
          editor.xOf(it.time),
          this.yOf(partsOf(it)[part] + side * (it.envelope ?? 0)),
        ]);
      strokeThrough(pen, [...line(1), ...line(-1).reverse()], "transparent");
      pen.fillStyle = themed("accent-wash");
      pen.fill();
      strokeThrough(pen, line(0), color, 1.5);
      line(0).forEach((centre, index) => {
        fillDot(pen, centre, 4.5, color);
        fillDot(pen, centre, index === editor.chosen ? 0 : 3, themed("field"));
      });
    });
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {SequenceEditor} editor
   */
  paintScale(pen, editor) {
    pen.fillStyle = themed("text-faint");
    for (const value of new Set([this.low, 0, this.high])) {
      const y = Math.round(this.yOf(value)) + 0.5;
      strokeThrough(
        pen,
        [0, 1].map((time) => [editor.xOf(time), y]),
        themed("line"),
      );
      pen.fillText(brief(value), editor.xOf(0) + 8, value === this.high ? y + 11 : y - 3);
    }
  }

  /**
   * @param {Keypoint} keypoint
   * @param {number} y
   */
  distance(keypoint, y) {
    return Math.min(...partsOf(keypoint).map((part) => Math.abs(this.yOf(part) - y)));
  }

  /**
   * Moves the part that was nearest to the pointer.
   * @param {Keypoint} keypoint
   * @param {number} from
   * @param {number} to
   */
  dragged(keypoint, from, to) {
    const span = this.high - this.low;
    const value = snap(
      this.high - ((to - INSET) / (this.height - 2 * INSET)) * span,
      roundStep(span / 200),
    );
    const nearest = this.distance(keypoint, from);
    const parts = partsOf(keypoint);
    const part = parts.findIndex((each) => Math.abs(this.yOf(each) - from) === nearest);
    return Array.isArray(keypoint.value) ? parts.with(part, value) : value;
  }
}
