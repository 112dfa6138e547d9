// The editor of a table field: any value, and for a table a line for each entry, to any depth.
import { fill, make, reconcile, setText } from "../ui/dom.js";
import { icon, iconButton } from "../ui/icons.js";
import { showMenu, showPicker } from "../ui/picker.js";
import { SCREENFUL } from "./array.js";
import { createControl, partOwner } from "./control.js";
import { findTargets } from "./reference.js";
import {
  FIRST_VALUES,
  entriesOf,
  keyText,
  markerOf,
  parseKey,
  tableOf,
  typeOf,
} from "./table_form.js";
import { TextBox } from "./text_box.js";

/** @import { Control, Owner } from "./control.js" */
/** @import { Entry, TypeName } from "./table_form.js" */

/** @type {Partial<Record<TypeName, string>>} where a type's name is not that of a field's kind */
const KINDS = { number: "f64", boolean: "bool", curve: "value", gradient: "value" };

/**
 * A menu of the types that a value can be given.
 * @param {HTMLElement} button
 * @param {(value: any) => unknown} give
 */
function typeChoices(button, give) {
  /** @param {string} kind a table cannot hold a reference to nothing */
  const pickTarget = (kind) =>
    showPicker(button.getBoundingClientRect(), `Search for any ${kind}`, (search) =>
      findTargets({ kind }, search, (id) => give({ [`$${kind}`]: id })),
    );
  return Object.entries(FIRST_VALUES).map(([type, value]) => ({
    label: type,
    choose: () => (type === "object" || type === "component" ? pickTarget(type) : give(value)),
  }));
}

/**
 * @param {TypeName} type
 * @param {string | undefined} marker
 * @param {Owner} owner
 * @returns {Control}
 */
function controlFor(type, marker, owner) {
  if (type === "table" || type === "list") {
    return new TableControl(owner);
  }
  if (type === "nil") {
    return { element: make("span", "faint", "nil"), show() {} };
  }
  /** @type {Owner["commit"]} */
  const commit = (value, gesture) =>
    owner.commit(marker && value ? { [marker]: value } : value, gesture);
  const control = createControl(
    { name: owner.label, kind: KINDS[type] ?? type },
    { ...owner, commit },
  );
  return { ...control, show: (value) => control.show(marker ? value[marker] : value) };
}

/**
 * @param {unknown} _field
 * @param {Owner} owner
 * @returns {Control}
 */
export function anyControl(_field, owner) {
  /** @type {{ type: TypeName, control: Control } | undefined} */
  let shown;
  const retype = iconButton("type", `Type of ${owner.label}`, (button) =>
    showMenu(button.getBoundingClientRect(), typeChoices(button, owner.commit)),
  );
  const element = make("div", "any");

  /** @param {any} value */
  function show(value) {
    const type = typeOf(value) === "list" ? "table" : typeOf(value);
    if (shown?.type !== type) {
      shown = { type, control: controlFor(type, markerOf(value), owner) };
      fill(element, shown.control.element, retype);
      element.classList.toggle("wide", !!shown.control.isWide);
    }
    shown.control.show(value);
  }

  return { element, show, isWide: true };
}

class TableControl {
  isWide = true;
  /** @type {Entry[]} */
  entries = [];
  /** @type {Map<string, Control>} */
  lines = new Map();
  mostLines = SCREENFUL;
  list = make("div", "entries");
  more = make("button", { class: "plain more", onclick: () => this.showMore() });

  /** @param {Owner} owner */
  constructor(owner) {
    this.owner = owner;
    const add = make(
      "button",
      { class: "plain more", "aria-label": `Add to ${owner.label}` },
      icon("plus"),
      "Add",
    );
    add.addEventListener("click", () => {
      const choices = typeChoices(add, (value) => this.add(value));
      showMenu(
        add.getBoundingClientRect(),
        choices.filter(({ label }) => label !== "nil"),
      );
    });
    this.element = make("div", "nested", this.list, make("div", "actions", add, this.more));
  }

  get isList() {
    return Array.isArray(tableOf(this.entries));
  }

  /** @param {any} table */
  show(table) {
    this.entries = entriesOf(table);
    const shown = this.entries.slice(0, this.mostLines);
    const keys = shown.map(([key]) => `${typeof key} ${key}`);
    const lines = reconcile(this.list, this.lines, keys, (index) =>
      this.createLine(shown[index][0]),
    );
    lines.forEach((line, index) => line.show(shown[index][1]));
    this.more.hidden = shown.length === this.entries.length;
    setText(this.more, `${this.entries.length - shown.length} more`);
  }

  showMore() {
    this.mostLines *= 4;
    this.show(tableOf(this.entries));
  }

  /** @param {any} wanted */
  has(wanted) {
    return this.entries.some(([key]) => key === wanted);
  }

  /** @param {any} value */
  add(value) {
    let key = this.isList ? this.entries.length + 1 : "key";
    for (let number = 2; this.has(key); number++) {
      key = `key${number}`;
    }
    this.owner.commit(tableOf([...this.entries, [key, value]]));
  }

  /**
   * Nil takes the entry away, and in a list the later ones move up.
   * @param {any} key
   * @param {any} value
   */
  withValue(key, value) {
    if (value !== null) {
      return tableOf(this.entries.map((entry) => (entry[0] === key ? [key, value] : entry)));
    }
    const others = this.entries.filter((entry) => entry[0] !== key);
    return this.isList ? others.map((entry) => entry[1]) : tableOf(others);
  }

  /**
   * @param {any} key
   * @param {string} text
   */
  async rename(key, text) {
    const next = parseKey(text);
    if (next !== key && this.has(next)) {
      this.owner.reject(`there is already an entry "${text}"`);
      return false;
    }
    return this.owner.commit(
      tableOf(this.entries.map((entry) => (entry[0] === key ? [next, entry[1]] : entry))),
    );
  }

  /**
   * @param {any} key
   * @returns {Control}
   */
  createLine(key) {
    const part = partOwner(this.owner, keyText(key), (value) => this.withValue(key, value));
    const name = new TextBox({
      label: `Key of ${part.label}`,
      submit: (text) => this.rename(key, text),
    });
    name.show(keyText(key));
    name.element.classList.add("key");
    const value = anyControl(null, part);
    const remove = iconButton("close", `Remove ${part.label}`, () => part.commit(null));
    return { element: make("div", "entry", name.element, value.element, remove), show: value.show };
  }
}
