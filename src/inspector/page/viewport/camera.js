// Which part of the world the viewport shows. In the world y points up.
import { clamp } from "../ui/numbers.js";
import { remembered } from "../ui/signal.js";

const HOME = { x: 0, y: 0, zoom: 8 }; // zoom is pixels for a unit
const ZOOMS = [1e-4, 1e5];
const CLOSEST_FIT = 48;
const FILL = 0.85;

export class Camera {
  view = remembered(sessionStorage, "camera", HOME);

  /** @param {{ width: number, height: number }} screen */
  constructor(screen) {
    this.screen = screen;
  }

  get isAtHome() {
    return this.view.value === HOME;
  }

  get zoom() {
    return this.view.value.zoom;
  }

  /** @param {number[]} point */
  toScreen([x, y]) {
    const view = this.view.value;
    return [
      this.screen.width / 2 + (x - view.x) * view.zoom,
      this.screen.height / 2 - (y - view.y) * view.zoom,
    ];
  }

  /** @param {number[]} point */
  toWorld([x, y]) {
    const view = this.view.value;
    return [
      view.x + (x - this.screen.width / 2) / view.zoom,
      view.y - (y - this.screen.height / 2) / view.zoom,
    ];
  }

  /** @param {number} [margin] pixels beyond each edge */
  bounds(margin = 0) {
    const [left, top] = this.toWorld([-margin, -margin]);
    const [right, bottom] = this.toWorld([this.screen.width + margin, this.screen.height + margin]);
    return { left, right, bottom, top };
  }

  /**
   * Moves so that a point of the world lies under a point of the screen.
   * @param {number[]} point
   * @param {number[]} under
   */
  hold([x, y], under, zoom = this.zoom) {
    zoom = clamp(zoom, ZOOMS[0], ZOOMS[1]);
    const [dx, dy] = [under[0] - this.screen.width / 2, under[1] - this.screen.height / 2];
    this.view.set({ x: x - dx / zoom, y: y + dy / zoom, zoom });
  }

  /**
   * @param {number} times
   * @param {number[]} about a point of the screen
   */
  zoomBy(times, about = [this.screen.width / 2, this.screen.height / 2]) {
    this.hold(this.toWorld(about), about, this.zoom * times);
  }

  /** @param {{ x: number, y: number }} centre */
  lookAt({ x, y }) {
    this.view.set({ x, y, zoom: this.zoom });
  }

  /** @param {import("./picture.js").Figure[]} figures */
  fit(figures) {
    const xs = figures.flatMap((it) =>
      [-1, 1].map((side) => it.x + side * Math.hypot(it.ax, it.bx)),
    );
    const ys = figures.flatMap((it) =>
      [-1, 1].map((side) => it.y + side * Math.hypot(it.ay, it.by)),
    );
    const [left, right, bottom, top] = [xs, ys].flatMap((all) => [
      Math.min(...all),
      Math.max(...all),
    ]);
    const zoom =
      FILL * Math.min(this.screen.width / (right - left), this.screen.height / (top - bottom));
    const view = {
      x: (left + right) / 2,
      y: (bottom + top) / 2,
      zoom: clamp(zoom, ZOOMS[0], CLOSEST_FIT),
    };
    this.view.set(Object.values(view).every(Number.isFinite) ? view : HOME);
  }
}
