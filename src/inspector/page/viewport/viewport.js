// The world seen along z: pan, zoom, click to select and drag to move.
import { addCommand, commandButton } from "../commands/commands.js";
import { attempt, complain } from "../link/changes.js";
import { ask, post } from "../link/connection.js";
import { Feed } from "../link/feed.js";
import { canEdit, isPlayMode, isRunning, paths, selection, status } from "../state.js";
import { Surface } from "../ui/canvas.js";
import { fill, make, setText } from "../ui/dom.js";
import { followDrag, newGesture } from "../ui/drag.js";
import { roundStep, snap } from "../ui/numbers.js";
import { Camera } from "./camera.js";
import { drawFigures, drawGrid, drawParticles, drawPaths, drawSelection } from "./draw.js";
import { Glide } from "./glide.js";
import { decodePicture, figureAt } from "./picture.js";
import { keysHint, listenForPlayKeys } from "./play_keys.js";

/** @import { Figure } from "./picture.js" */

const MARGIN = 48; // pixels around the view that are asked for too, so that a pan shows no gap
const PICK_SLACK = 6;
const WHEEL_LINE = 30; // pixels

class Viewport {
  glide = new Glide();
  /** What is on the screen. */
  picture = this.glide.latest;
  surface = new Surface({ role: "application", tabindex: 0, "aria-label": "World" }, (pen) =>
    this.paint(pen),
  );
  camera = new Camera(this.surface);
  /** A game that lies elsewhere is looked for, once. */
  isFirstSight = this.camera.isAtHome;
  crowding = make("span", "note");
  feed = new Feed({ every: 15, update: (feed) => this.update(feed) });

  /** @param {Feed} feed */
  async update(feed) {
    if (this.surface.width === 0) {
      return;
    }
    const given = {
      ...this.camera.bounds(MARGIN),
      selected: selection.value,
      markers: !isPlayMode(),
    };
    this.glide.take(decodePicture((await feed.post("api/picture", given)).body), isRunning());
    const { figures, inSight } = this.glide.latest;
    if (this.isFirstSight) {
      this.isFirstSight = false;
      if (figures.length === 0) {
        this.showEverything(given.markers);
      }
    }
    const counts = [figures.length, inSight].map((count) => count.toLocaleString("en"));
    setText(
      this.crowding,
      figures.length < inSight * 0.75 ? `Showing ${counts.join(" of ")}. Zoom in for all.` : "",
    );
    this.surface.redraw();
  }

  /** @param {CanvasRenderingContext2D} pen */
  paint(pen) {
    this.picture = this.glide.now();
    const { camera, picture } = this;
    if (picture !== this.glide.latest) {
      this.surface.redraw();
    }
    drawGrid(pen, camera);
    drawFigures(pen, camera, picture.figures);
    drawParticles(pen, camera, picture.particles);
    if (paths.value) {
      drawPaths(pen, camera, paths.value);
    }
    if (picture.selected && selection.value) {
      drawSelection(pen, camera, picture.selected);
    }
  }

  async showEverything(markers = true) {
    const far = Number.MAX_VALUE;
    const given = { left: -far, right: far, bottom: -far, top: far, markers };
    const reply = await post("api/picture", given).catch(complain);
    if (reply) {
      this.camera.fit(decodePicture(reply.body).figures);
    }
  }

  centre() {
    const { selected } = this.picture;
    return selected ? this.camera.lookAt(selected) : this.showEverything();
  }

  /** @param {WheelEvent} event */
  onWheel(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : WHEEL_LINE);
    const isPinch = event.ctrlKey;
    this.camera.zoomBy(Math.exp(-pixels / (isPinch ? 100 : 600)), this.surface.pointOf(event));
  }

  /** @param {PointerEvent} start */
  onPointerDown(start) {
    const point = this.camera.toWorld(this.surface.pointOf(start));
    const { figures, selected } = this.picture;
    const picks = start.button === 0 && !start.altKey;
    // The selected one goes last among those of its depth, and is there even if the sample lacks it.
    const candidates = [...figures, ...(selected ? [selected] : [])].sort((a, b) => a.z - b.z);
    const figure = picks ? figureAt(candidates, point, PICK_SLACK / this.camera.zoom) : undefined;
    if (figure) {
      this.dragFigure(figure, start);
      return;
    }
    followDrag(start, {
      move: (event) => this.camera.hold(point, this.surface.pointOf(event)),
      end: (hasMoved) => picks && !hasMoved && selection.set(""),
    });
  }

  /**
   * @param {Figure} figure
   * @param {PointerEvent} start
   */
  dragFigure(figure, start) {
    const gesture = newGesture();
    // It may have died since it was drawn.
    const picked = ask("page_pick", { low: figure.handleLow, high: figure.handleHigh }).catch(
      () => null,
    );
    picked.then((object) => object && selection.set(object.id));
    followDrag(start, {
      move: async (event, dx, dy) => {
        const object = await picked;
        const { zoom } = this.camera;
        const step = roundStep((event.shiftKey ? 10 : 0.5) / zoom);
        if (object && canEdit()) {
          const world_position = [
            snap(figure.x + dx / zoom, step),
            snap(figure.y - dy / zoom, step),
            figure.z,
          ];
          attempt("object_set", { object: object.id, world_position, merge: gesture }, gesture);
        }
      },
    });
  }
}

function pathsLegend() {
  const legend = make(
    "span",
    "note paths",
    make("span", "old", "old path"),
    make("span", "new", "new path"),
  );
  paths.watch((shown) => (legend.hidden = !shown));
  return legend;
}

/** @param {HTMLElement} panel */
export function mountViewport(panel) {
  const viewport = new Viewport();
  const { surface, camera, feed } = viewport;
  const canvas = surface.element;
  const frame = addCommand("Centre on the selection", ["F"], () => viewport.centre());
  addCommand("Show everything", ["Home"], () => viewport.showEverything());
  addCommand("Zoom in", ["+", "="], () => camera.zoomBy(1.5));
  addCommand("Zoom out", ["-"], () => camera.zoomBy(1 / 1.5));
  const notes = make("div", "notes", keysHint(), pathsLegend(), viewport.crowding);
  fill(panel, canvas, notes, commandButton(frame, "frame"));

  canvas.addEventListener("wheel", (event) => viewport.onWheel(event), { passive: false });
  canvas.addEventListener("pointerdown", (event) => viewport.onPointerDown(event));
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  listenForPlayKeys(canvas);
  for (const signal of [camera.view, selection, paths]) {
    signal.listen(() => {
      surface.redraw();
      feed.refresh();
    });
  }
  new ResizeObserver(() => feed.refresh()).observe(canvas);
  canvas.focus();
  // Otherwise the game's space bar would press the play button again.
  status.listen(
    () =>
      isRunning() && document.activeElement?.matches(".play:not(:focus-visible)") && canvas.focus(),
  );
}
