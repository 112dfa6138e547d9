// One field of a component: its label, its control, and why a value was refused.
import { createControl, labelFor } from "../fields/control.js";
import { attempt, change } from "../link/changes.js";
import { Refusal } from "../link/connection.js";
import { toJson } from "../link/json.js";
import { canEdit, isPlayMode } from "../state.js";
import { toast } from "../ui/dialogs.js";
import { make, setText } from "../ui/dom.js";
import { icon, iconButton } from "../ui/icons.js";
import { onKeys } from "../ui/keys.js";
import { atPointer, showMenu } from "../ui/picker.js";

/** @import { Field, GameObject } from "../link/shapes.js" */
/** @typedef {{ object: string, type: string, target?: string }} Address of a component */
/** @typedef {{ object: GameObject, askedAt: number }} Reading */

/**
 * @param {Address} address
 * @param {string[]} [fields]
 */
export async function keep(address, fields) {
  if (await attempt("play_keep", { ...address, fields })) {
    toast(`${fields?.[0] ?? address.type} will be kept when the game stops.`);
  }
}

/**
 * @param {GameObject} object
 * @param {Address} address
 */
export const overridesOf = ({ prefab }, { type, target }) =>
  prefab?.overrides?.filter((it) => it.type === type && it.target === target) ?? [];

/** @param {Address & { field?: string }} given */
export const prefabChoices = (given) => [
  { label: "Revert to the prefab", choose: () => attempt("prefab_revert", given) },
  { label: "Apply to the prefab", choose: () => attempt("prefab_apply", given) },
];

/** @param {any} value what a tool gives in place of one that is too long, or cannot be written */
const isStandIn = (value) => value?.$omitted !== undefined || value?.$invalid !== undefined;

/** @param {Field} field */
function tipOf({ name, kind, type, count, min, max, readonly, description }) {
  const facts = [
    `${name}: ${type ?? kind}${count ? `[${count}]` : ""}`,
    min !== undefined && `at least ${min}`,
    max !== undefined && `at most ${max}`,
    readonly && "read-only",
  ];
  return [description, facts.filter(Boolean).join(", ")].filter(Boolean).join("\n");
}

export class FieldRow {
  /** @type {any} the latest that the game is known to hold */
  value;
  /** @type {Record<string, string>} */
  names = {};
  underWay = 0;
  settledAt = 0;
  isOverride = false;
  isInvalid = false;
  problem = make("div", { class: "problem", role: "alert" });
  keeper = make(
    "button",
    { class: "plain keeper", hidden: true, onclick: () => this.keep() },
    icon("pin"),
    "Keep after stop",
  );

  /**
   * @param {Address} address
   * @param {Field} field
   */
  constructor(address, field) {
    this.address = address;
    this.field = field;
    this.control = createControl(field, {
      label: field.name,
      commit: (value, gesture) => this.commit(value, gesture),
      reject: (why) => this.reject(why),
      nameOf: (id) => this.names[id],
    });
    const label = labelFor(field.name, this.control);
    label.title = tipOf(field);
    label.addEventListener("contextmenu", (event) => {
      event.preventDefault();
      this.showMenu(atPointer(event));
    });
    this.holder = make("fieldset", { "aria-description": label.title }, this.control.element);
    const menu = iconButton("more", `Actions for ${field.name}`, (it) =>
      this.showMenu(it.getBoundingClientRect()),
    );
    menu.tabIndex = -1; // Tab goes from value to value
    onKeys(this.holder, { ContextMenu: () => menu.click(), "Shift+F10": () => menu.click() });
    const attributes = {
      class: this.control.isWide ? "field wide" : "field",
      "data-field": field.name,
    };
    this.element = make("div", attributes, label, this.holder, menu, this.problem, this.keeper);
  }

  /**
   * A reading from before the latest edit would bring the old value back for a moment.
   * @param {any} value
   * @param {Reading} reading
   */
  show(value, { object, askedAt }) {
    this.names = object.names ?? {};
    this.keeper.hidden ||= !isPlayMode();
    this.holder.disabled = !!this.field.readonly || !canEdit();
    this.isOverride = overridesOf(object, this.address).some((it) => it.field === this.field.name);
    this.element.classList.toggle("override", this.isOverride);
    if (this.isInvalid || isStandIn(value)) {
      this.isInvalid = isStandIn(value);
      this.reject(this.isInvalid ? `C code has stored a wrong value: ${value.$invalid}` : "");
    }
    if (
      value !== undefined &&
      !this.isInvalid &&
      this.underWay === 0 &&
      askedAt >= this.settledAt
    ) {
      this.value = value;
      this.control.show(value);
    }
  }

  keep() {
    this.keeper.hidden = true;
    return keep(this.address, [this.field.name]);
  }

  /** @param {string} why */
  reject(why) {
    setText(this.problem, why);
    this.element.classList.toggle("refused", why !== "");
  }

  /**
   * @param {any} value
   * @param {string} [gesture]
   * @param {object} [part]
   */
  async commit(value, gesture, part) {
    const { name } = this.field;
    this.underWay++;
    this.control.show(value);
    try {
      const given = { ...this.address, values: { [name]: part ?? value }, merge: gesture };
      const { values } = await change("component_set", given, gesture);
      this.value = values?.[name] === undefined || isStandIn(values[name]) ? value : values[name];
      this.reject("");
      this.keeper.hidden = !isPlayMode();
      return true;
    } catch (error) {
      if (!(error instanceof Refusal)) {
        throw error;
      }
      this.reject(error.reason);
      return false;
    } finally {
      this.settledAt = performance.now();
      if (--this.underWay === 0 && this.value !== undefined) {
        this.control.show(this.value);
      }
    }
  }

  /** @param {import("../ui/picker.js").Place} place */
  showMenu(place) {
    const { address, field } = this;
    const reset = { label: "Reset to the default", choose: () => this.commit(field.default) };
    const edits = [
      isPlayMode() && { label: "Keep after stop", choose: () => this.keep() },
      ...(this.isOverride ? prefabChoices({ ...address, field: field.name }) : []),
      !isStandIn(field.default) && reset,
    ];
    const copy = () => navigator.clipboard.writeText(toJson(this.value));
    const isOpen = canEdit() && !field.readonly;
    showMenu(place, [...(isOpen ? edits : []), { label: "Copy the value", choose: copy }]);
  }
}
