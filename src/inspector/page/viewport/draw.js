// Paints the viewport: the grid, shapes, particles, paths and the selection.
import { drawRule, fillDot, strokeThrough } from "../ui/canvas.js";
import { roundStep, snap } from "../ui/numbers.js";
import { themed } from "../ui/theme.js";
import { KINDS } from "./picture.js";

/** @import { Camera } from "./camera.js" */
/** @import { Figure, Particle } from "./picture.js" */
/** @typedef {CanvasRenderingContext2D} Pen */

const GRID_PIXELS = 56;
const SPECK = 1.5; // pixels: a radius below which the outline cannot be told
const MOST_OUTLINED = 2500;
const MARKER = 5;
const TURN = 2 * Math.PI;

/** @param {number} color */
const cssOf = (color) => `#${color.toString(16).padStart(8, "0")}`;

/**
 * @param {Pen} pen
 * @param {Camera} camera
 */
export function drawGrid(pen, camera) {
  const { left, right, bottom, top } = camera.bounds();
  const { height } = camera.screen;
  const step = roundStep(GRID_PIXELS / camera.zoom);
  /** @type {(low: number, high: number) => number[]} */
  const marks = (low, high) =>
    Array.from({ length: (high - low) / step + 2 }, (_, index) => snap(low + index * step, step));
  pen.fillStyle = themed("grid-text");
  for (const at of marks(left, right)) {
    const [x] = camera.toScreen([at, 0]);
    drawRule(pen, { x }, themed(at === 0 ? "grid-axis" : "grid"));
    pen.fillText(String(at), x + 4, height - 5);
  }
  for (const at of marks(bottom, top)) {
    const [, y] = camera.toScreen([0, at]);
    drawRule(pen, { y }, themed(at === 0 ? "grid-axis" : "grid"));
    pen.fillText(y < height - 16 ? String(at) : "", 5, y - 4);
  }
}

/**
 * Begins a path around the figure, `grown` pixels outside it.
 * @param {Pen} pen
 * @param {Camera} camera
 * @param {Figure} figure
 */
function trace(pen, camera, figure, grown = 0) {
  const [x, y] = camera.toScreen([figure.x, figure.y]);
  /** @type {(dx: number, dy: number) => number[]} */
  const halfSide = (dx, dy) => {
    const scale = camera.zoom + grown / (Math.hypot(dx, dy) || 1);
    return [dx * scale, -dy * scale];
  };
  pen.beginPath();
  if (figure.kind === KINDS.circle) {
    pen.arc(x, y, figure.ax * camera.zoom + grown, 0, TURN);
    return;
  }
  const size = (MARKER + grown) / 2;
  const isBox = figure.kind === KINDS.box;
  const [ax, ay] = isBox ? halfSide(figure.ax, figure.ay) : [size, size];
  const [bx, by] = isBox ? halfSide(figure.bx, figure.by) : [size, -size];
  pen.moveTo(x + ax + bx, y + ay + by);
  pen.lineTo(x + ax - bx, y + ay - by);
  pen.lineTo(x - ax - bx, y - ay - by);
  pen.lineTo(x - ax + bx, y - ay + by);
  pen.closePath();
}

/**
 * @param {Pen} pen
 * @param {Camera} camera
 * @param {Figure[]} figures
 */
export function drawFigures(pen, camera, figures) {
  const isCrowd = figures.length > MOST_OUTLINED;
  let color = -1;
  pen.lineWidth = 1;
  for (const figure of figures) {
    if (figure.color !== color) {
      color = figure.color;
      pen.fillStyle = cssOf(color);
    }
    const reach =
      (Math.abs(figure.ax) + Math.abs(figure.ay) + Math.abs(figure.bx) + Math.abs(figure.by)) / 2;
    const radius = reach * camera.zoom;
    if (figure.kind === KINDS.marker) {
      trace(pen, camera, figure);
      pen.strokeStyle = themed("grid-text");
      pen.stroke();
    } else if (radius < (isCrowd ? 2 * SPECK : SPECK)) {
      const [x, y] = camera.toScreen([figure.x, figure.y]);
      const half = Math.max(radius * 0.9, 0.75);
      pen.fillRect(x - half, y - half, 2 * half, 2 * half);
    } else {
      trace(pen, camera, figure);
      pen.fill();
      if (!isCrowd) {
        pen.strokeStyle = themed("shape-edge"); // keeps a pale shape visible on a pale ground
        pen.stroke();
      }
    }
  }
}

/**
 * @param {Pen} pen
 * @param {Camera} camera
 * @param {Particle[]} particles
 */
export function drawParticles(pen, camera, particles) {
  for (const particle of particles) {
    const [x, y] = camera.toScreen([particle.x, particle.y]);
    const across = Math.max((particle.width * camera.zoom) / 2, 0.5);
    const up = Math.max((particle.height * camera.zoom) / 2, 0.5);
    pen.fillStyle = cssOf(particle.color);
    if (across < SPECK && up < SPECK) {
      pen.fillRect(x - across, y - up, 2 * across, 2 * up);
    } else {
      pen.beginPath();
      pen.ellipse(x, y, across, up, 0, 0, TURN);
      pen.fill();
    }
  }
}

/**
 * @param {Pen} pen
 * @param {Camera} camera
 * @param {Figure} figure
 */
export function drawSelection(pen, camera, figure) {
  trace(pen, camera, figure, 4);
  Object.assign(pen, { strokeStyle: themed("accent"), lineWidth: 1.5, lineJoin: "round" });
  pen.stroke();
}

/**
 * @param {Pen} pen
 * @param {Camera} camera
 * @param {import("../link/shapes.js").Paths} paths
 */
export function drawPaths(pen, camera, { old_path, new_path }) {
  for (const [name, path] of Object.entries({ "path-old": old_path, "path-new": new_path })) {
    const points = path.flatMap((point) => (point ? [camera.toScreen(point)] : []));
    pen.setLineDash(name === "path-old" ? [5, 4] : []);
    strokeThrough(pen, points, themed(name), name === "path-old" ? 2.5 : 1.75);
    points.slice(-1).forEach((end) => fillDot(pen, end, 3.5, themed(name)));
  }
}
