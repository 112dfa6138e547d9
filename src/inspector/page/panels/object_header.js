// The top of the properties: the object's name and active flag, and the prefab that it comes from.
import { asChoice, named } from "../commands/commands.js";
import { TextBox } from "../fields/text_box.js";
import { attempt } from "../link/changes.js";
import { canEdit } from "../state.js";
import { make, setText } from "../ui/dom.js";
import { iconButton } from "../ui/icons.js";
import { showMenu } from "../ui/picker.js";

export class ObjectHeader {
  /** @param {string} object its id */
  constructor(object) {
    const set = async (/** @type {object} */ given) =>
      !!(await attempt("object_set", { object, ...given }));
    this.name = new TextBox({ label: "Name", submit: (name) => set({ name }) });
    this.active = make("input", { type: "checkbox", title: "Active", "aria-label": "Active" });
    this.active.addEventListener("change", () => set({ active: this.active.checked }));
    const copy = {
      label: "Copy the id",
      detail: object.slice(0, 8),
      choose: () => navigator.clipboard.writeText(object),
    };
    const menu = iconButton("more", "Actions for the object", (button) => {
      const actions = [named.createChild, named.duplicate, named.makePrefab, named.delete].map(
        asChoice,
      );
      showMenu(button.getBoundingClientRect(), [...actions, copy]);
    });
    this.prefabName = make("span", "name");
    this.prefabActions = make(
      "span",
      "actions",
      make("button", { onclick: () => attempt("prefab_revert", { object }) }, "Revert all"),
      make("button", { onclick: () => attempt("prefab_apply", { object }) }, "Apply all"),
    );
    this.prefab = make(
      "div",
      "prefab",
      make("span", "tag", "prefab"),
      this.prefabName,
      this.prefabActions,
    );
    const title = make("header", {}, this.active, this.name.element, menu);
    this.element = make("fieldset", "object", title, this.prefab);
  }

  /** @param {import("../link/shapes.js").GameObject} object */
  show({ name, inactive, prefab }) {
    this.element.disabled = !canEdit();
    this.name.show(name);
    this.active.checked = !inactive;
    this.prefab.hidden = !prefab;
    setText(this.prefabName, `${prefab?.name ?? ""}${prefab?.missing ? " (missing)" : ""}`);
    this.prefabActions.hidden = !prefab?.overrides?.length;
  }
}
