// Line icons on a grid of 16.
import { make } from "./dom.js";

const SVG = "http://www.w3.org/2000/svg";

const OUTLINES = {
  play: "M4.5 2.8v10.4L13 8z",
  pause: "M4 3h2.4v10H4zM9.6 3H12v10H9.6z",
  stop: "M3.8 3.8h8.4v8.4H3.8z",
  step: "M3.5 3.5v9L10 8zM12.5 3.5v9",
  back: "M12.5 3.5v9L6 8zM3.5 3.5v9",
  replay: "M2.8 8a5.2 5.2 0 1 0 1.8-3.9L2.5 6M2.5 2.5V6H6",
  undo: "M5.5 3 2.5 6l3 3M2.5 6h7.5a3.5 3.5 0 0 1 0 7H7",
  redo: "m10.5 3 3 3-3 3M13.5 6H6a3.5 3.5 0 0 0 0 7h3",
  save: "M2.5 2.5h9l2 2v9h-11zM5 2.5V6h5V2.5M5 13.5v-4h6v4",
  plus: "M8 3v10M3 8h10",
  close: "m4 4 8 8M12 4l-8 8",
  search: "M11.5 7a4.5 4.5 0 1 1-9 0 4.5 4.5 0 0 1 9 0zM10.3 10.3 14 14",
  chevron: "m6 4 4 4-4 4",
  down: "m4 6 4 4 4-4",
  more: "M3 8h.6M7.7 8h.6M12.4 8h.6",
  frame: "M2.5 5.5v-3h3M10.5 2.5h3v3M13.5 10.5v3h-3M5.5 13.5h-3v-3M7.7 8h.6",
  theme: "M13.5 9.5a5.8 5.8 0 1 1-7-7 4.8 4.8 0 0 0 7 7z",
  keys: "M1.5 4h13v8.5h-13zM4.2 6.7h.1M6.7 6.7h.1M9.2 6.7h.1M11.7 6.7h.1M5 10h6",
  scene: "m8 2 6 3.2-6 3.2-6-3.2zM2 8.2l6 3.2 6-3.2M2 11l6 3.2 6-3.2",
  object: "m8 2 5.2 3v6L8 14l-5.2-3V5zM2.8 5 8 8l5.2-3M8 8v6",
  type: "M4 5V3.5h8V5M8 3.5v9M6.5 12.5h3",
  pin: "M5.5 2.5h5M6.5 2.5v4L4 9.5h8l-2.5-3v-4M8 9.5V14",
  go: "M4.5 11.5l7-7M6 4.5h5.5V10",
  trash: "M2.5 4.5h11M6 4.5v-2h4v2M4 4.5l.6 9h6.8l.6-9",
};

/** @typedef {keyof typeof OUTLINES} IconName */

/** @param {IconName} name */
export function icon(name) {
  const picture = document.createElementNS(SVG, "svg");
  picture.setAttribute("viewBox", "0 0 16 16");
  picture.setAttribute("class", `icon icon-${name}`);
  picture.setAttribute("aria-hidden", "true");
  picture.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", OUTLINES[name]);
  return picture;
}

/**
 * @param {IconName} name
 * @param {string} label
 * @param {(button: HTMLButtonElement) => unknown} action
 */
export function iconButton(name, label, action) {
  const button = make("button", { class: "plain", title: label, "aria-label": label }, icon(name));
  button.addEventListener("click", () => action(button));
  return button;
}
