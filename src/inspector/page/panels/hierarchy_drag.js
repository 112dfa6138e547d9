// Dragging a row of the hierarchy: onto another to become its child, or between two to lie there.
import { change, complain } from "../link/changes.js";
import { ask } from "../link/connection.js";
import { canEdit, selection } from "../state.js";
import { followDrag } from "../ui/drag.js";
import { ROW_HEIGHT } from "./hierarchy_row.js";

/** @import { Row } from "../link/shapes.js" */
/** @import { Hierarchy } from "./hierarchy.js" */
/** @typedef {"before" | "into" | "after"} Side */
/** @typedef {{ row?: Row, side: Side }} Drop without a row it is below the last */

const EDGE = 0.25; // of a row's height, at its top and bottom

/**
 * @param {Row} row
 * @param {number} share how far down the row the pointer is
 * @returns {Side}
 */
function sideOf(row, share) {
  if (row.id && share < EDGE) {
    return "before";
  }
  return row.id && !row.open && share > 1 - EDGE ? "after" : "into";
}

/** @param {Drop} drop */
async function placeAt({ row, side }) {
  if (!row?.id) {
    return { parent: null, scene: row?.name };
  }
  if (side === "into") {
    return { parent: row.id };
  }
  const { parent = null, next, scene } = await ask("page_place", { object: row.id });
  return { parent, scene: parent ? undefined : scene, before: side === "before" ? row.id : next };
}

/**
 * The object stays at its position in the world.
 * @param {string} object
 * @param {Drop} drop
 */
async function moveTo(object, drop) {
  const [place, now] = await Promise.all([placeAt(drop), ask("object_get", { object })]);
  const { world_position, parent = null } = now;
  const move = { tool: "object_set_parent", arguments: { object, ...place } };
  const stay = { tool: "object_set", arguments: { object, world_position } };
  if (world_position && parent !== place.parent) {
    await change("edit_batch", { edits: [move, stay], label: `move ${now.name}` });
  } else if (place.before !== object) {
    await change(move.tool, move.arguments);
  }
}

/**
 * @param {HTMLElement} tree
 * @param {PointerEvent} event
 */
function scrollNearEdges(tree, event) {
  const { top, bottom } = tree.getBoundingClientRect();
  const isAbove = event.clientY < top + ROW_HEIGHT / 2;
  const isBelow = event.clientY > bottom - ROW_HEIGHT / 2;
  tree.scrollTop += ((Number(isBelow) - Number(isAbove)) * ROW_HEIGHT) / 2;
}

/**
 * A press that does not move selects.
 * @param {Hierarchy} hierarchy
 * @param {Row} dragged
 * @param {PointerEvent} start
 */
export function dragRow(hierarchy, dragged, start) {
  const { tree } = hierarchy;
  const object = dragged.id ?? "";
  /** @type {Drop | null} */
  let drop = null;
  const unmark = () => tree.querySelector("[data-drop]")?.removeAttribute("data-drop");

  /** @param {PointerEvent} event */
  function move(event) {
    unmark();
    scrollNearEdges(tree, event);
    const under = document.elementFromPoint(event.clientX, event.clientY);
    const view = hierarchy.viewAt(under);
    drop = null;
    if (canEdit() && tree.contains(under) && view?.row.id !== object) {
      const top = view?.element.getBoundingClientRect().top ?? 0;
      const side = view ? sideOf(view.row, (event.clientY - top) / ROW_HEIGHT) : "into";
      view?.element.setAttribute("data-drop", side);
      drop = { row: view?.row, side };
    }
  }

  /** @type {(hasMoved: boolean, isCancelled: boolean) => Promise<void>} */
  async function end(_, isCancelled) {
    unmark();
    hierarchy.isHeld = false;
    selection.set(object);
    if (drop && !isCancelled) {
      await moveTo(object, drop).catch(complain);
      hierarchy.onSelection();
    }
  }

  hierarchy.isHeld = true;
  followDrag(start, { move, end });
}
