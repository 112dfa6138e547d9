// A stacked plot of the time that each system and script class took in the latest frames.
import { Feed } from "../link/feed.js";
import { Surface, strokeThrough } from "../ui/canvas.js";
import { fill, make } from "../ui/dom.js";
import { roundStep } from "../ui/numbers.js";
import { themed } from "../ui/theme.js";

/** @typedef {{ name: string, kind: string, mean: number, nanoseconds?: number[] }} Series */

const FRAMES = 240;
const COLORS = 8; // --plot-0 to --plot-7
const AXIS_WIDTH = 56;
const MARGIN = 10;

/** @param {number} microseconds */
const duration = (microseconds) =>
  microseconds < 1000
    ? `${Number(microseconds.toPrecision(3))} µs`
    : `${Number((microseconds / 1000).toPrecision(3))} ms`;

export class Profile {
  /** @type {Series[]} */
  series = [];
  /** @type {string[]} a name keeps its colour while the order changes */
  slots = [];
  plot = new Surface({ role: "img", "aria-label": "Time per frame" }, (...sheet) =>
    this.paint(...sheet),
  );
  legend = make("div", { class: "legend", "data-empty": "Times appear while the game plays." });
  element = make("div", "profile", make("div", "plot", this.plot.element), this.legend);
  feed = new Feed({ every: 250, update: (feed) => this.update(feed) });

  onShown() {
    this.feed.refresh();
  }

  /** @param {string} name */
  colorOf(name) {
    return `plot-${this.slots.indexOf(name) % COLORS}`;
  }

  assignSlots() {
    const names = this.series.filter((each) => each.nanoseconds).map((each) => each.name);
    const newcomers = names.filter((name) => !this.slots.includes(name));
    this.slots = this.slots.map((name) =>
      names.includes(name) ? name : (newcomers.shift() ?? ""),
    );
    this.slots.push(...newcomers);
  }

  /** @param {Feed} feed */
  async update(feed) {
    if (this.element.hidden) {
      return;
    }
    this.series = (await feed.ask("page_timings")).series;
    this.assignSlots();
    const rows = this.series.toSorted((a, b) => b.mean - a.mean).map((each) => this.row(each));
    fill(this.legend, ...rows);
    this.plot.redraw();
  }

  /** @param {Series} series */
  row({ name, kind, mean, nanoseconds }) {
    const chip = make("span", "chip");
    chip.style.background = nanoseconds ? `var(--${this.colorOf(name)})` : "";
    const time = make("span", { class: "time", title: "Mean for a frame" }, duration(mean));
    return make("div", {}, chip, make("span", "name", name), make("span", "detail", kind), time);
  }

  /** @type {import("../ui/canvas.js").Painter} */
  paint(pen, width, height) {
    /** @type {number[]} */
    let tops = [];
    const plotted = this.series.filter(({ nanoseconds }) => nanoseconds);
    const layers = plotted.map(({ name, nanoseconds = [] }) => {
      tops = nanoseconds.map((time, frame) => time / 1000 + (tops[frame] ?? 0));
      return { name, tops };
    });
    // A rare spike may run off the top, so that it does not flatten all the rest.
    const usual = tops.toSorted((a, b) => a - b)[Math.floor(tops.length * 0.9)];
    if (!usual) {
      return;
    }
    const step = roundStep(usual / 2);
    const ceiling = Math.ceil((usual * 1.4) / step) * step;
    const yOf = (/** @type {number} */ time) =>
      height - MARGIN - (time / ceiling) * (height - 2 * MARGIN);
    const xOf = (/** @type {number} */ frame) =>
      width - ((tops.length - 1 - frame) / (FRAMES - 1)) * (width - AXIS_WIDTH);
    Object.assign(pen, {
      textAlign: "right",
      textBaseline: "middle",
      fillStyle: themed("text-faint"),
    });
    for (let time = 0; time <= ceiling; time += step) {
      const y = Math.round(yOf(time)) + 0.5;
      const ends = [AXIS_WIDTH, width].map((x) => [x, y]);
      strokeThrough(pen, ends, themed("line"));
      pen.fillText(duration(time), AXIS_WIDTH - 6, y);
    }
    for (const layer of layers.reverse()) {
      pen.beginPath();
      pen.moveTo(xOf(0), yOf(0));
      layer.tops.forEach((top, frame) => pen.lineTo(xOf(frame), yOf(top)));
      pen.lineTo(width, yOf(0));
      pen.fillStyle = themed(this.colorOf(layer.name));
      pen.fill();
    }
  }
}
