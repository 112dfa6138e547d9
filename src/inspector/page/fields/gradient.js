// A ColorSequence as a bar, with a stop below it for each keypoint.
import { fillDot } from "../ui/canvas.js";
import { themed } from "../ui/theme.js";
import { cssColor } from "./color.js";

/** @import { Keypoint, SequenceEditor } from "./sequence.js" */

const BAR_HEIGHT = 22;
const CHECK = BAR_HEIGHT / 4;

export class GradientView {
  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {SequenceEditor} editor
   */
  paint(pen, editor) {
    const [left, right] = [editor.xOf(0), editor.xOf(1)];
    const gradient = pen.createLinearGradient(left, 0, right, 0);
    editor.keypoints.forEach(({ time, value }) => gradient.addColorStop(time, cssColor(value)));
    pen.save();
    pen.roundRect(left, 1, right - left, BAR_HEIGHT, 4);
    pen.strokeStyle = pen.fillStyle = themed("line-strong");
    pen.stroke();
    pen.clip();
    for (let column = 0; column * CHECK < right - left; column++) {
      [0, 2].forEach((row) =>
        pen.fillRect(left + column * CHECK, 1 + (row + (column % 2)) * CHECK, CHECK, CHECK),
      );
    }
    pen.fillStyle = gradient;
    pen.fillRect(left, 1, right - left, BAR_HEIGHT);
    pen.restore();
    editor.keypoints.forEach(({ time, value }, index) => {
      const centre = [editor.xOf(time), BAR_HEIGHT + 3];
      const isChosen = index === editor.chosen;
      fillDot(pen, centre, isChosen ? 7.5 : 6.5, themed(isChosen ? "accent" : "text-faint"));
      fillDot(pen, centre, 5.5, themed("panel"));
      fillDot(pen, centre, 4.5, cssColor(value.slice(0, 3)));
    });
  }

  distance() {
    return 0;
  }

  /** @param {Keypoint} keypoint */
  dragged(keypoint) {
    return keypoint.value;
  }
}
