// Chooses the control for a kind of field. A control knows its value, and nothing of the game.
import { make } from "../ui/dom.js";
import { arrayControl } from "./array.js";
import { colorControl } from "./color.js";
import { referenceControl } from "./reference.js";
import { sequenceControl } from "./sequence.js";
import { boolControl, enumControl, idControl, stringControl } from "./simple.js";
import { numberControl } from "./slider.js";
import { anyControl } from "./table.js";
import { rotationControl, vectorControl } from "./vector.js";

/** @import { Field } from "../link/shapes.js" */

/**
 * @typedef {object} Control
 * @property {HTMLElement} element
 * @property {(value: any) => void} show leaves alone whatever the user is in the middle of
 * @property {(event: PointerEvent) => void} [scrub] changes the value by a drag on its label
 * @property {boolean} [isWide] it needs a line to itself
 */

/**
 * Whoever holds a control.
 * @typedef {object} Owner
 * @property {string} label
 * @property {(value: any, gesture?: string, part?: object) => Promise<boolean>} commit false if it
 *   was refused. `part` says what changed, as in { x: 1 }, so that the rest can keep its live value.
 * @property {(why: string) => void} reject for text that is no value at all; empty takes it back
 * @property {(id: string) => string | undefined} nameOf
 */

/** @type {Record<string, (field: Field, owner: Owner) => Control>} */
const MAKERS = {
  bool: boolControl,
  string: stringControl,
  enum: enumControl,
  uuid: idControl,
  vec2: vectorControl,
  vec3: vectorControl,
  vec4: vectorControl,
  quat: rotationControl,
  color: colorControl,
  object: referenceControl,
  component: referenceControl,
  value: sequenceControl,
  any: anyControl,
};

/**
 * @param {Field} field
 * @param {Owner} owner
 * @returns {Control}
 */
export function createControl(field, owner) {
  return (field.count ? arrayControl : (MAKERS[field.kind] ?? numberControl))(field, owner);
}

/**
 * The owner of a control that edits one part of a larger value.
 * @param {Owner} owner
 * @param {string} name
 * @param {(part: any) => any} whole
 * @returns {Owner}
 */
export const partOwner = (owner, name, whole) => ({
  ...owner,
  label: `${owner.label} ${name}`,
  commit: (part, gesture) => owner.commit(whole(part), gesture),
});

/**
 * @param {string} text
 * @param {Control} control
 */
export function labelFor(text, control) {
  const onpointerdown = control.scrub;
  return make("span", { class: control.scrub ? "label scrub" : "label", onpointerdown }, text);
}
