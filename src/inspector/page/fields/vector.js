// Vectors as a box for each part, and quaternions as three angles.
import { make } from "../ui/dom.js";
import { clamp, snap } from "../ui/numbers.js";
import { labelFor, partOwner } from "./control.js";
import { numberBox } from "./number.js";

/** @import { Field } from "../link/shapes.js" */
/** @import { Control, Owner } from "./control.js" */

const DEGREE = Math.PI / 180;

/**
 * @param {string[]} names
 * @param {Field} field
 * @param {Owner} owner
 * @returns {Control}
 */
export function partBoxes(names, field, owner) {
  let current = names.map(() => 0);
  const boxes = names.map((name, index) => {
    /** @type {Owner["commit"]} */
    const commit = (part, gesture) =>
      owner.commit(current.with(index, part), gesture, { [name]: part });
    return numberBox(field, { ...owner, label: `${owner.label} ${name}`, commit });
  });
  const parts = boxes.map((box, i) =>
    make("div", `part ${names[i]}`, labelFor(names[i], box), box.element),
  );
  return {
    element: make("div", "parts", ...parts),
    show(value) {
      current = value;
      boxes.forEach((box, index) => box.show(value[index]));
    },
  };
}

/** @type {typeof import("./control.js").createControl} */
export const vectorControl = (field, owner) =>
  partBoxes([..."xyzw"].slice(0, Number(field.kind.at(-1))), field, owner);

/**
 * Turns about x, then y, then z.
 * @param {number[]} angles in degrees
 */
function quaternionOf(angles) {
  const [sx, sy, sz] = angles.map((angle) => Math.sin((Number(angle) * DEGREE) / 2));
  const [cx, cy, cz] = angles.map((angle) => Math.cos((Number(angle) * DEGREE) / 2));
  return [
    sx * cy * cz - cx * sy * sz,
    cx * sy * cz + sx * cy * sz,
    cx * cy * sz - sx * sy * cz,
    cx * cy * cz + sx * sy * sz,
  ];
}

/** @param {number[]} quaternion */
function anglesOf(quaternion) {
  const [x, y, z, w] = quaternion.map(
    (part) => Number(part) / Math.hypot(...quaternion.map(Number)),
  );
  const tilt = clamp(2 * (w * y - z * x), -1, 1);
  const isUpright = Math.abs(tilt) > 1 - 1e-7; // then x and z are one axis
  const aboutX = isUpright ? 0 : Math.atan2(2 * (w * x + y * z), 1 - 2 * (x * x + y * y));
  const aboutZ = isUpright
    ? 2 * Math.atan2(z, w)
    : Math.atan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z));
  return [aboutX, Math.asin(tilt), aboutZ].map((angle) => snap(angle / DEGREE, 0.001) + 0);
}

/** @type {typeof import("./control.js").createControl} */
export function rotationControl(field, owner) {
  /** A rotation has many sets of angles. Those that were typed are shown while they fit. */
  let typed = [0, 0, 0];
  const inAngles = partOwner(owner, "angle", (angles) => quaternionOf((typed = angles)));
  const boxes = partBoxes([..."xyz"], { name: field.name, kind: "f32" }, inAngles);
  boxes.element.title = "Degrees about x, then y, then z";

  /** @param {number[]} value */
  function show(value) {
    const fits = quaternionOf(typed).every(
      (part, index) => Math.abs(part - Number(value[index])) < 1e-6,
    );
    boxes.show(fits ? typed : anglesOf(value));
  }

  return { element: boxes.element, show };
}
