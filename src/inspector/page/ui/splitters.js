// The bars between panels. Each sets one variable of layout.css.
import { followDrag } from "./drag.js";
import { clamp } from "./numbers.js";
import { remembered } from "./signal.js";

const SMALLEST = 120;

/** @type {Record<string, { size: number, x: number, y: number }>} */
const SIDES = {
  left: { size: 250, x: 1, y: 0 },
  right: { size: 350, x: -1, y: 0 },
  bottom: { size: 200, x: 0, y: -1 },
};

export function mountSplitters() {
  for (const [name, side] of Object.entries(SIDES)) {
    const bar = /** @type {HTMLElement} */ (document.querySelector(`[data-resizes=${name}]`));
    const size = remembered(localStorage, `size.${name}`, side.size);
    size.watch((pixels) => document.body.style.setProperty(`--${name}`, `${pixels}px`));
    bar.addEventListener("dblclick", () => size.set(side.size));
    bar.addEventListener("pointerdown", (start) => {
      const from = size.value;
      const largest = side.x ? innerWidth * 0.4 : innerHeight * 0.7;
      followDrag(start, {
        move: (_, dx, dy) => size.set(clamp(from + dx * side.x + dy * side.y, SMALLEST, largest)),
      });
    });
  }
}
