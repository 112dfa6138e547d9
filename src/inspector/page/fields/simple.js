// The controls for booleans, strings, enums and ids.
import { make } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { TextBox } from "./text_box.js";

/** @typedef {typeof import("./control.js").createControl} Maker */

/** @type {Maker} */
export function boolControl(_field, owner) {
  const element = make("input", { type: "checkbox", "aria-label": owner.label });
  element.addEventListener("change", () => owner.commit(element.checked));
  return { element, show: (value) => (element.checked = value) };
}

/** @type {Maker} */
export function stringControl(_field, owner) {
  const cancel = () => owner.reject("");
  const box = new TextBox({ label: owner.label, submit: owner.commit, cancel, hasLines: true });
  return { element: box.element, show: (value) => box.show(value) };
}

/** @type {Maker} */
export function idControl(_field, owner) {
  const submit = (/** @type {string} */ text) => owner.commit(text.trim() || null);
  const box = new TextBox({ label: owner.label, submit, cancel: () => owner.reject("") });
  box.element.setAttribute("placeholder", "none");
  return { element: box.element, show: (value) => box.show(value ?? "") };
}

/** @type {Maker} */
export function enumControl(field, owner) {
  const options = (field.members ?? []).map((member) => make("option", { value: member }, member));
  const element = make("select", { "aria-label": owner.label }, ...options);
  let isChoosing = false;
  element.addEventListener("pointerdown", () => (isChoosing = true));
  element.addEventListener("blur", () => (isChoosing = false));
  element.addEventListener("change", () => {
    owner.commit(element.value);
    isChoosing = false;
  });
  return {
    element: make("div", "enum", element, icon("down")),
    show: (value) => isChoosing || (element.value = value),
  };
}
