// What the game sends for the viewport; src/inspector/picture.h gives the layout.

const HEADER_BYTES = 16;
const FIGURE_BYTES = 44;
const PARTICLE_BYTES = 20;

export const KINDS = { circle: 0, box: 1, marker: 2 };

/**
 * A shape, or an object that has none. Its corners are at (x, y) ± (ax, ay) ± (bx, by).
 * @typedef {object} Figure
 * @property {number} x
 * @property {number} y
 * @property {number} z
 * @property {number} ax
 * @property {number} ay
 * @property {number} bx
 * @property {number} by
 * @property {number} color red, green, blue and alpha, from the high byte down
 * @property {number} kind
 * @property {number} handleLow
 * @property {number} handleHigh
 */

/** @typedef {{ x: number, y: number, width: number, height: number, color: number }} Particle */

/**
 * @typedef {object} Picture
 * @property {Figure[]} figures from the back to the front
 * @property {Particle[]} particles
 * @property {Figure} [selected]
 * @property {number} inSight how many figures there are, where only some were sent
 */

/**
 * @param {ArrayBuffer} bytes
 * @returns {Picture}
 */
export function decodePicture(bytes) {
  const words = new Uint32Array(bytes);
  const floats = new Float32Array(bytes);
  const [figureCount, particleCount, inSight, hasSelected] = words;
  const particlesAt = HEADER_BYTES + (figureCount + hasSelected) * FIGURE_BYTES;

  /** @param {number} index */
  function readFigure(index) {
    const at = (HEADER_BYTES + index * FIGURE_BYTES) / 4;
    const [x, y, z, ax, ay, bx, by] = floats.subarray(at, at + 7);
    const [color, kind, handleLow, handleHigh] = words.subarray(at + 7, at + 11);
    return { x, y, z, ax, ay, bx, by, color, kind, handleLow, handleHigh };
  }

  /** @param {number} index */
  function readParticle(index) {
    const at = (particlesAt + index * PARTICLE_BYTES) / 4;
    const [x, y, width, height] = floats.subarray(at, at + 4);
    return { x, y, width, height, color: words[at + 4] };
  }

  const figures = Array.from({ length: figureCount }, (_, index) => readFigure(index));
  return {
    figures: figures.sort((a, b) => a.z - b.z),
    particles: Array.from({ length: particleCount }, (_, index) => readParticle(index)),
    selected: hasSelected ? readFigure(figureCount) : undefined,
    inSight,
  };
}

/**
 * How far outside the figure a point lies; zero within it.
 * @param {Figure} figure
 * @param {number[]} point
 */
function distanceTo({ x, y, ax, ay, bx, by, kind }, point) {
  const [dx, dy] = [point[0] - x, point[1] - y];
  const area = ax * by - ay * bx;
  if (kind !== KINDS.box || area === 0) {
    return Math.max(0, Math.hypot(dx, dy) - Math.hypot(ax, ay));
  }
  const pastA = (Math.abs((dx * by - dy * bx) / area) - 1) * Math.hypot(ax, ay);
  const pastB = (Math.abs((dy * ax - dx * ay) / area) - 1) * Math.hypot(bx, by);
  return Math.max(0, pastA, pastB);
}

/**
 * The nearest figure within `slack` of the point, and of several the one that is drawn last.
 * @param {Figure[]} figures
 * @param {number[]} point
 * @param {number} slack
 */
export function figureAt(figures, point, slack) {
  let found;
  for (const figure of figures) {
    const distance = distanceTo(figure, point);
    if (distance <= slack) {
      [found, slack] = [figure, distance];
    }
  }
  return found;
}
