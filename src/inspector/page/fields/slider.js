// The control for a number: a box, with a slider if the field has both limits.
import { make } from "../ui/dom.js";
import { newGesture } from "../ui/drag.js";
import { clamp, roundStep, snap } from "../ui/numbers.js";
import { isWhole, numberBox } from "./number.js";

const STEPS = 200;
const WIDEST_EVEN = 1000;

/**
 * Relates a slider's positions to values. Over a wide range it is logarithmic away from zero, since
 * a limit such as a million is there for safety and the useful values are small.
 * @param {number} min
 * @param {number} max
 * @param {boolean} isInteger
 * @returns {{ step: number, positionOf(value: number): number, valueAt(position: number): number }}
 */
function scaleOf(min, max, isInteger) {
  if (max - min <= WIDEST_EVEN) {
    const step = isInteger ? 1 : roundStep((max - min) / STEPS);
    return { step, positionOf: (value) => value, valueAt: (position) => position };
  }
  /** @param {number} position */
  function valueAt(position) {
    const value = Math.sinh(position);
    const step = roundStep(Math.max(Math.abs(value) / 100, isInteger ? 1 : 0.01));
    return clamp(snap(value, step), min, max);
  }
  return { step: (Math.asinh(max) - Math.asinh(min)) / STEPS, positionOf: Math.asinh, valueAt };
}

/** @type {typeof import("./control.js").createControl} */
export function numberControl(field, owner) {
  const box = numberBox(field, owner);
  const limits = [Number(field.min), Number(field.max)];
  if (!(limits[1] > limits[0] && limits[1] - limits[0] < Number.MAX_SAFE_INTEGER)) {
    return box;
  }
  const { step, positionOf, valueAt } = scaleOf(limits[0], limits[1], isWhole(field));
  const [min, max] = limits.map((limit) => positionOf(limit));
  const label = `${owner.label} slider`;
  const slider = make("input", { type: "range", min, max, step, "aria-label": label });
  let gesture = "";
  slider.addEventListener("input", () => {
    const isAtEnd = slider.valueAsNumber > max - step / 2;
    owner.commit(isAtEnd ? limits[1] : valueAt(slider.valueAsNumber), (gesture ||= newGesture()));
  });
  for (const ending of ["change", "pointerup", "blur"]) {
    slider.addEventListener(ending, () => (gesture = ""));
  }

  /** @param {number} value */
  function show(value) {
    box.show(value);
    if (!gesture) {
      slider.value = String(positionOf(Number(value)));
    }
    slider.style.setProperty("--filled", `${((slider.valueAsNumber - min) / (max - min)) * 100}%`);
  }

  return { element: make("div", "slider", slider, box.element), show, scrub: box.scrub };
}
