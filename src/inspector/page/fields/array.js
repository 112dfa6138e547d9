// A fixed array: a control for each element, a screenful at a time.
import { make } from "../ui/dom.js";
import { createControl, labelFor, partOwner } from "./control.js";

export const SCREENFUL = 16;

/** @type {typeof import("./control.js").createControl} */
export function arrayControl(field, owner) {
  const count = field.count ?? 0;
  /** @type {any[]} */
  let current = [];
  /** @type {import("./control.js").Control[]} */
  const controls = [];
  const more = make("button", { class: "plain more", onclick: extend }, "Show more");
  const element = make("div", "nested", more);

  function extend() {
    const end = Math.min(count, controls.length * 2 || SCREENFUL);
    for (let index = controls.length; index < end; index++) {
      const part = partOwner(owner, String(index), (value) => current.with(index, value));
      const control = createControl({ ...field, count: undefined }, part);
      controls.push(control);
      more.before(make("div", "element", labelFor(String(index), control), control.element));
    }
    more.hidden = end === count;
    show(current);
  }

  /** @param {any[]} value */
  function show(value) {
    current = value;
    controls.slice(0, value.length).forEach((control, index) => control.show(value[index]));
  }

  extend();
  return { element, show, isWide: true };
}
