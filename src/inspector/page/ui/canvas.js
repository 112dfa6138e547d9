import { make } from "./dom.js";
import { theme, themed } from "./theme.js";

/** @typedef {(pen: CanvasRenderingContext2D, width: number, height: number) => void} Painter */

/** @type {WeakMap<Element, Surface>} */
const surfaces = new WeakMap();

theme.listen(() => document.querySelectorAll("canvas").forEach((it) => surfaces.get(it)?.redraw()));

/** A canvas that is sharp at any size, is measured in CSS pixels, and paints once a frame at most. */
export class Surface {
  width = 0;
  height = 0;
  #isDue = false;
  #painter;

  /**
   * @param {Record<string, any>} attributes
   * @param {Painter} painter
   */
  constructor(attributes, painter) {
    this.element = make("canvas", attributes);
    this.#painter = painter;
    surfaces.set(this.element, this);
    new ResizeObserver(([{ contentRect }]) => {
      this.width = contentRect.width;
      this.height = contentRect.height;
      this.#paint();
    }).observe(this.element);
  }

  redraw() {
    if (!this.#isDue) {
      this.#isDue = true;
      requestAnimationFrame(() => {
        this.#isDue = false;
        this.#paint();
      });
    }
  }

  /**
   * @param {{ clientX: number, clientY: number }} event
   * @returns {[number, number]}
   */
  pointOf(event) {
    const box = this.element.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
  }

  #paint() {
    const canvas = this.element;
    const pen = canvas.getContext("2d");
    if (!pen || this.width === 0 || this.height === 0) {
      return;
    }
    const width = Math.round(this.width * devicePixelRatio);
    const height = Math.round(this.height * devicePixelRatio);
    if (canvas.width !== width || canvas.height !== height) {
      Object.assign(canvas, { width, height });
    }
    pen.reset();
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = `10px ${themed("font")}`;
    this.#painter(pen, this.width, this.height);
  }
}

/**
 * Strokes a line through the points.
 * @param {CanvasRenderingContext2D} pen
 * @param {number[][]} points
 * @param {string} color
 */
export function strokeThrough(pen, points, color, width = 1) {
  pen.beginPath();
  points.forEach(([x, y]) => pen.lineTo(x, y));
  Object.assign(pen, { strokeStyle: color, lineWidth: width, lineJoin: "round" });
  pen.stroke();
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {number[]} centre
 * @param {number} radius
 * @param {string} color
 */
export function fillDot(pen, [x, y], radius, color) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fillStyle = color;
  pen.fill();
}

/**
 * A sharp line, one pixel wide, across the whole surface.
 * @param {CanvasRenderingContext2D} pen
 * @param {{ x: number } | { y: number }} place
 * @param {string} color
 */
export function drawRule(pen, place, color) {
  const [width, height] = [pen.canvas.width, pen.canvas.height].map((it) => it / devicePixelRatio);
  pen.save();
  pen.fillStyle = color;
  if ("x" in place) {
    pen.fillRect(Math.round(place.x), 0, 1, height);
  } else {
    pen.fillRect(0, Math.round(place.y), width, 1);
  }
  pen.restore();
}
