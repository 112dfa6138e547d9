// One component, or one edge of a relationship, with a row for each field of its schema.
import { attempt } from "../link/changes.js";
import { canEdit, isPlayMode, selection } from "../state.js";
import { make, reconcile, setText } from "../ui/dom.js";
import { icon, iconButton } from "../ui/icons.js";
import { showMenu } from "../ui/picker.js";
import { remembered } from "../ui/signal.js";
import { FieldRow, keep, overridesOf, prefabChoices } from "./field_row.js";

/** @import { ComponentType } from "../link/shapes.js" */
/** @import { Address, Reading } from "./field_row.js" */

const folded = remembered(localStorage, "folded", /** @type {string[]} */ ([]));

export class ComponentCard {
  /** @type {Map<string, FieldRow>} */
  rows = new Map();
  /** @type {ComponentType} */
  type = { name: "" };
  /** @type {string[]} a field whose declaration has not changed keeps its row through a reload */
  keys = [];
  hasOverrides = false;
  body = make("div", { class: "fields", "data-empty": "No fields." });
  note = make("span", "detail");

  /** @param {Address} address */
  constructor(address) {
    const { type, target } = address;
    this.address = address;
    this.title = make(
      "button",
      { class: "plain title", onclick: () => this.fold() },
      icon("chevron"),
      make("span", "name", type),
    );
    this.target = make("button", {
      class: "link",
      hidden: !target,
      onclick: () => selection.set(target ?? ""),
    });
    const menu = iconButton("more", `Actions for ${type}`, (button) => this.showMenu(button));
    const header = make("header", {}, this.title, this.target, this.note, menu);
    this.element = make("section", { class: "card", "data-type": type }, header, this.body);
    this.showFold();
  }

  fold() {
    const { type } = this.address;
    folded.set(
      this.body.hidden ? folded.value.filter((name) => name !== type) : [...folded.value, type],
    );
    this.showFold();
  }

  showFold() {
    this.body.hidden = folded.value.includes(this.address.type);
    this.title.ariaExpanded = String(!this.body.hidden);
  }

  /**
   * @param {ComponentType} type
   * @param {Record<string, any>} values
   * @param {Reading} reading
   */
  show(type, values, reading) {
    const fields = type.fields ?? [];
    const { names } = reading.object;
    if (type !== this.type) {
      this.type = type;
      this.keys = fields.map((field) =>
        JSON.stringify(field, (_, it) => (typeof it === "bigint" ? `${it}` : it)),
      );
      this.title.title = type.description ?? type.name;
      setText(this.note, type.dormant ? "no script defines it" : "");
    }
    this.hasOverrides = overridesOf(reading.object, this.address).length > 0;
    this.element.classList.toggle("override", this.hasOverrides);
    setText(this.target, `→ ${names?.[this.address.target ?? ""] ?? "not loaded"}`);
    const rows = reconcile(
      this.body,
      this.rows,
      this.keys,
      (i) => new FieldRow(this.address, fields[i]),
    );
    rows.forEach((row) => row.show(values[row.field.name], reading));
  }

  /** @param {HTMLElement} button */
  showMenu(button) {
    const { address, hasOverrides } = this;
    const remove = () => attempt("component_remove", address);
    const choices = [
      isPlayMode() && { label: "Keep after stop", choose: () => keep(address) },
      ...(hasOverrides ? prefabChoices(address) : []),
      !this.type.required && { label: "Remove", choose: remove },
    ];
    showMenu(button.getBoundingClientRect(), canEdit() ? choices : []);
  }
}
