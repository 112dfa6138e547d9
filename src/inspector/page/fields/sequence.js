// The editor of a sequence: keypoints to drag on a gradient or a curve, and boxes for the chosen one.
import { Surface } from "../ui/canvas.js";
import { make } from "../ui/dom.js";
import { followDrag, newGesture } from "../ui/drag.js";
import { iconButton } from "../ui/icons.js";
import { onKeys } from "../ui/keys.js";
import { clamp, snap } from "../ui/numbers.js";
import { createControl, labelFor, partOwner } from "./control.js";
import { CurveView } from "./curve.js";
import { GradientView } from "./gradient.js";

/** @import { Control, Owner } from "./control.js" */
/** @typedef {{ time: number, value: any, envelope?: number }} Keypoint */
/** @typedef {{ kind: string, keypoints: Keypoint[] }} Sequence */

/**
 * How keypoints are drawn and hit, on a surface where `xOf` places a time.
 * @typedef {object} SequenceView
 * @property {(pen: CanvasRenderingContext2D, editor: SequenceEditor) => void} paint
 * @property {(keypoint: Keypoint, y: number) => number} distance upright, from the pointer
 * @property {(keypoint: Keypoint, from: number, to: number) => any} dragged the value, for a move in y
 */

const INSET = 8;
const REACH = 9; // pixels

/**
 * @param {Keypoint} from
 * @param {Keypoint} to
 * @param {number} time
 * @returns {Keypoint}
 */
function between(from, to, time) {
  const share = (time - from.time) / (to.time - from.time || 1);
  const mix = (/** @type {number} */ a, /** @type {number} */ b) => snap(a + (b - a) * share, 1e-4);
  const length = Math.max(from.value.length, to.value.length); // an opaque colour has no alpha
  const value = Array.isArray(from.value)
    ? Array.from({ length }, (_, index) => mix(from.value[index] ?? 1, to.value[index] ?? 1))
    : mix(from.value, to.value);
  return { ...from, time, value };
}

export class SequenceEditor {
  chosen = 0;
  isHeld = false;

  /**
   * @param {Sequence} sequence
   * @param {Owner} owner
   */
  constructor(sequence, owner) {
    const { value } = sequence.keypoints[0];
    const isGradient = sequence.kind === "ColorSequence";
    this.sequence = sequence;
    this.owner = owner;
    /** @type {SequenceView} */
    this.view = isGradient ? new GradientView() : new CurveView();
    const attributes = {
      class: isGradient ? "gradient" : "curve",
      "aria-label": `${owner.label} ${isGradient ? "gradient" : "curve"}`,
      role: "application",
      title: "Click or Enter adds a keypoint. Drag it, or choose it with the arrow keys.",
      tabindex: 0,
    };
    this.surface = new Surface(attributes, (pen) => this.view.paint(pen, this));
    this.surface.element.addEventListener("pointerdown", (event) => this.onPointerDown(event));
    onKeys(this.surface.element, {
      ArrowLeft: () => this.choose(this.chosen - 1),
      ArrowRight: () => this.choose(this.chosen + 1),
      Enter: () => this.insertBeside(),
      Delete: () => this.remove(),
      Backspace: () => this.remove(),
    });

    this.time = this.partControl("time", "f64");
    this.value = this.partControl(
      "value",
      isGradient ? "color" : Array.isArray(value) ? `vec${value.length}` : "f64",
    );
    this.envelope =
      sequence.kind === "NumberSequence" ? this.partControl("envelope", "f64") : undefined;
    this.remover = iconButton("trash", `Remove the keypoint of ${owner.label}`, () =>
      this.remove(),
    );
    this.element = make("div", "sequence", this.surface.element, this.boxes());
  }

  get keypoints() {
    return this.sequence.keypoints;
  }

  get isLocked() {
    return !!this.element.closest(":disabled");
  }

  /** The first and the last stay at the times 0 and 1. */
  get isEndChosen() {
    return this.chosen === 0 || this.chosen === this.keypoints.length - 1;
  }

  /**
   * @param {keyof Keypoint} name
   * @param {string} kind
   */
  partControl(name, kind) {
    const owner = partOwner(this.owner, name, (part) => this.withChosen({ [name]: part }));
    return createControl({ name, kind, min: name === "value" ? undefined : 0 }, owner);
  }

  boxes() {
    const part = (/** @type {string} */ name, /** @type {Control} */ control) =>
      make("div", "part", labelFor(name, control), control.element);
    const value = this.value.scrub ? part("v", this.value) : this.value.element;
    const envelope = this.envelope && part("±", this.envelope);
    return make("div", "keypoint", part("t", this.time), value, envelope, this.remover);
  }

  /** @param {number} time */
  xOf(time) {
    return INSET + time * (this.surface.width - 2 * INSET);
  }

  /** @param {number} x */
  timeAt(x) {
    return snap(clamp((x - INSET) / (this.surface.width - 2 * INSET), 0, 1), 0.001);
  }

  /** @param {Partial<Keypoint>} changes */
  withChosen(changes) {
    const keypoints = this.keypoints.with(this.chosen, {
      ...this.keypoints[this.chosen],
      ...changes,
    });
    return { ...this.sequence, keypoints };
  }

  /** @param {Sequence} sequence */
  show(sequence) {
    this.sequence = sequence;
    this.chosen = Math.min(this.chosen, this.keypoints.length - 1);
    const { time, value, envelope } = this.keypoints[this.chosen];
    this.time.show(time);
    this.value.show(value);
    this.envelope?.show(envelope ?? 0);
    this.time.element.toggleAttribute("disabled", this.isEndChosen);
    this.remover.disabled = this.isEndChosen;
    this.surface.redraw();
  }

  /**
   * @param {Sequence} sequence
   * @param {string} [gesture]
   */
  commit(sequence, gesture) {
    this.show(sequence);
    this.owner.commit(sequence, gesture);
  }

  /**
   * @param {number} time
   * @param {string} gesture
   */
  insert(time, gesture) {
    const { keypoints } = this;
    this.chosen = Math.max(
      1,
      keypoints.findIndex((keypoint) => keypoint.time >= time),
    );
    const added = between(keypoints[this.chosen - 1], keypoints[this.chosen], time);
    this.commit(
      { ...this.sequence, keypoints: keypoints.toSpliced(this.chosen, 0, added) },
      gesture,
    );
  }

  /** Halfway to the next one. */
  insertBeside() {
    const next = Math.min(this.chosen + 1, this.keypoints.length - 1);
    if (!this.isLocked) {
      this.insert((this.keypoints[next - 1].time + this.keypoints[next].time) / 2, newGesture());
    }
  }

  /** @param {number} index */
  choose(index) {
    this.chosen = Math.max(0, index);
    this.show(this.sequence);
  }

  remove() {
    if (!this.isEndChosen && !this.isLocked) {
      this.commit({ ...this.sequence, keypoints: this.keypoints.toSpliced(this.chosen, 1) });
    }
  }

  /** @param {PointerEvent} start */
  onPointerDown(start) {
    const [x, y] = this.surface.pointOf(start);
    const distances = this.keypoints.map((it) =>
      Math.hypot(this.xOf(it.time) - x, this.view.distance(it, y)),
    );
    const nearest = Math.min(...distances);
    const isLocked = start.button !== 0 || this.isLocked;
    const gesture = newGesture();
    if (nearest <= REACH) {
      this.choose(distances.indexOf(nearest));
    } else if (!isLocked) {
      this.insert(this.timeAt(x), gesture);
    }
    if (!isLocked) {
      this.drag(start, gesture);
    }
  }

  /**
   * @param {PointerEvent} start
   * @param {string} gesture
   */
  drag(start, gesture) {
    const from = this.keypoints[this.chosen];
    const [, fromY] = this.surface.pointOf(start);
    const [before, after] = this.isEndChosen
      ? [from, from]
      : [-1, 1].map((i) => this.keypoints[this.chosen + i]);
    this.isHeld = true;
    followDrag(start, {
      move: (event) => {
        const [x, y] = this.surface.pointOf(event);
        const time = clamp(this.timeAt(x), before.time, after.time);
        this.commit(this.withChosen({ time, value: this.view.dragged(from, fromY, y) }), gesture);
      },
      end: () => {
        this.isHeld = false;
        this.surface.redraw();
      },
    });
  }
}

/** @type {typeof import("./control.js").createControl} */
export function sequenceControl(_field, owner) {
  /** @type {SequenceEditor | undefined} */
  let editor;
  const element = make("div");

  /** @param {Sequence} sequence */
  function show(sequence) {
    if (editor?.sequence.kind !== sequence.kind) {
      editor = new SequenceEditor(sequence, owner);
      element.replaceChildren(editor.element);
    }
    if (!editor.isHeld) {
      editor.show(sequence);
    }
  }

  return { element, show, isWide: true };
}
