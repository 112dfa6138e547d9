// The bars between panels. Each sets one variable of layout.css.
import { followDrag } from "./drag.js";
import { onKeys } from "./keys.js";
import { clamp } from "./numbers.js";
import { remembered } from "./signal.js";

const SMALLEST = 120;
const ARROWS = { ArrowLeft: [-20, 0], ArrowRight: [20, 0], ArrowUp: [0, -20], ArrowDown: [0, 20] };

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
    /** @type {(from: number, dx: number, dy: number) => void} */
    const resize = (from, dx, dy) => {
      const largest = side.x ? innerWidth * 0.4 : innerHeight * 0.7;
      size.set(clamp(from + dx * side.x + dy * side.y, SMALLEST, largest));
    };
    Object.assign(bar, { role: "separator", tabIndex: 0 });
    bar.ariaOrientation = side.x ? "vertical" : "horizontal";
    size.watch((pixels) => {
      document.body.style.setProperty(`--${name}`, `${pixels}px`);
      bar.ariaValueNow = String(Math.round(pixels));
    });
    onKeys(bar, ARROWS, ([dx, dy]) => resize(size.value, dx, dy));
    bar.addEventListener("dblclick", () => size.set(side.size));
    bar.addEventListener("pointerdown", (start) => {
      const from = size.value;
      followDrag(start, { move: (_, dx, dy) => resize(from, dx, dy) });
    });
  }
}
