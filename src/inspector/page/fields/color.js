// A swatch that opens the system's colour picker, and the four parts as numbers.
import { make } from "../ui/dom.js";
import { newGesture } from "../ui/drag.js";
import { clamp, snap } from "../ui/numbers.js";
import { partBoxes } from "./vector.js";

/** @param {number} part */
const toHex = (part) =>
  Math.round(clamp(Number(part), 0, 1) * 255)
    .toString(16)
    .padStart(2, "0");

/** @param {number[]} parts three or four */
export const cssColor = (parts) => `#${parts.map(toHex).join("")}`;

/** @param {string} hex */
const fromHex = (hex) =>
  [1, 3, 5].map((at) => snap(parseInt(hex.slice(at, at + 2), 16) / 255, 0.001));

/** @type {typeof import("./control.js").createControl} */
export function colorControl(field, owner) {
  let alpha = 1;
  let gesture = "";
  const boxes = partBoxes([..."rgba"], field, owner);
  const swatch = make("input", { type: "color", "aria-label": owner.label });
  swatch.addEventListener("input", () =>
    owner.commit([...fromHex(swatch.value), alpha], (gesture ||= newGesture())),
  );
  for (const ending of ["change", "blur"]) {
    swatch.addEventListener(ending, () => (gesture = ""));
  }

  /** @param {number[]} value */
  function show([red, green, blue, opacity = 1]) {
    alpha = opacity;
    boxes.show([red, green, blue, alpha]);
    if (!gesture) {
      swatch.value = cssColor([red, green, blue]);
    }
  }

  return { element: make("div", "color", swatch, boxes.element), show };
}
