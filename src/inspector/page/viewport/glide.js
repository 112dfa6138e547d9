// A large world sends its pictures less often. Figures then glide from one picture to the next, so
// that motion is smooth, and one picture late.

/** @import { Figure, Picture } from "./picture.js" */

const SHORTEST_GAP = 40; // milliseconds
const LONGEST_GAP = 1500;

export class Glide {
  /** @type {Picture} */
  latest = { figures: [], particles: [], inSight: 0 };
  /** @type {Map<number, Figure>} where each was drawn when the latest arrived */
  #from = new Map();
  #arrivedAt = 0;
  #gap = 0;

  /**
   * @param {Picture} picture
   * @param {boolean} mayGlide
   */
  take(picture, mayGlide) {
    const now = performance.now();
    const gap = now - this.#arrivedAt;
    const drawn = mayGlide && gap > SHORTEST_GAP && gap < LONGEST_GAP ? this.now() : undefined;
    const figures = drawn?.figures.concat(drawn.selected ?? []) ?? [];
    this.#from = new Map(figures.map((figure) => [figure.handleLow, figure]));
    this.latest = picture;
    this.#arrivedAt = now;
    this.#gap = gap;
  }

  /** @returns {Picture} `latest` itself once it has been reached */
  now() {
    const left = 1 - (performance.now() - this.#arrivedAt) / this.#gap;
    if (this.#from.size === 0 || left <= 0) {
      return this.latest;
    }
    /** @param {Figure} to */
    const between = (to) => {
      const from = this.#from.get(to.handleLow);
      return from?.handleHigh === to.handleHigh
        ? { ...to, x: to.x + (from.x - to.x) * left, y: to.y + (from.y - to.y) * left }
        : to;
    };
    const { figures, selected } = this.latest;
    return {
      ...this.latest,
      figures: figures.map(between),
      selected: selected && between(selected),
    };
  }
}
