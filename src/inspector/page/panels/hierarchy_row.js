import { selection } from "../state.js";
import { fill, make, newId } from "../ui/dom.js";
import { icon } from "../ui/icons.js";

/** @import { Row } from "../link/shapes.js" */

export const ROW_HEIGHT = 24; // as in panels.css

const DEEPEST_INDENT = 12;

/** @param {Row} row */
function emblem(row) {
  if (!row.color) {
    return icon(row.id ? "object" : "scene");
  }
  const chip = make("span", row.round ? "chip round" : "chip");
  chip.style.background = row.color;
  return chip;
}

/** One line of the hierarchy, which shows another row as the list scrolls. */
export class RowView {
  element = make("div", { role: "treeitem", id: newId() });
  /** @type {Row} */
  row = { name: "" };
  #shown = "";

  /** @param {Row} row */
  show(row) {
    const { element } = this;
    this.row = row;
    const isSelected = row.id === selection.value;
    const shown = JSON.stringify([row, isSelected]);
    if (shown === this.#shown) {
      return;
    }
    this.#shown = shown;
    const marks = {
      scene: !row.id,
      inactive: row.inactive,
      prefab: row.prefab,
      unnamed: !row.name.trim(),
    };
    element.className = [
      "row",
      ...Object.entries(marks).flatMap(([name, is]) => (is ? name : [])),
    ].join(" ");
    element.ariaSelected = String(isSelected);
    element.ariaExpanded = row.children ? String(!!row.open) : null;
    element.ariaLevel = String((row.depth ?? 0) + 1);
    element.style.setProperty("--depth", String(Math.min(row.depth ?? 0, DEEPEST_INDENT)));
    fill(
      element,
      make("span", "twisty", row.children && icon("chevron")),
      emblem(row),
      make("span", "name", row.name.trim() || "unnamed"),
      !row.id && make("span", "detail", row.objects?.toLocaleString("en")),
    );
  }
}
