// The selected object. When it dies, what it last held stays in sight, and it is picked up again if
// an undo, a seek or a restart brings it back.
import { addCommand, canEditSelected, named } from "../commands/commands.js";
import { help, keyList, palette } from "../commands/shortcuts.js";
import { findTargets } from "../fields/reference.js";
import { attempt } from "../link/changes.js";
import { Refusal } from "../link/connection.js";
import { Feed } from "../link/feed.js";
import { canEdit, selection, types } from "../state.js";
import { fill, make, reconcile } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { showPicker } from "../ui/picker.js";
import { ComponentCard } from "./component_card.js";
import { ObjectHeader } from "./object_header.js";

/** @import { ComponentType, GameObject } from "../link/shapes.js" */

const MOST_CARDS = 200;

class ObjectView {
  /** @type {Map<string, ComponentCard>} */
  cards = new Map();
  /** @type {string[]} */
  present = [];
  list = make("div");
  adder = make(
    "button",
    { class: "add", onclick: () => this.pickComponent() },
    icon("plus"),
    "Add component",
  );
  cutOff = make("p", "empty", `Only the first ${MOST_CARDS} components and edges are shown.`);
  gone = make("p", { class: "gone", hidden: true }, "This object does not exist now.");

  /** @param {string} id */
  constructor(id) {
    this.id = id;
    this.header = new ObjectHeader(id);
    this.body = make(
      "fieldset",
      { class: "body", hidden: true },
      this.header.element,
      this.list,
      this.cutOff,
      this.adder,
    );
  }

  /**
   * @param {GameObject | null} object
   * @param {number} askedAt
   */
  show(object, askedAt) {
    this.gone.hidden = object !== null;
    this.body.disabled = object === null;
    if (!object) {
      return;
    }
    this.body.hidden = false;
    this.cutOff.hidden = object.next_cursor === undefined;
    this.adder.hidden = !canEdit();
    this.header.show(object);
    this.present = Object.keys(object.components);
    const parts = this.present
      .toSorted((a, b) => Number(b === "Transform") - Number(a === "Transform"))
      .flatMap((name) => {
        const type = types.value.get(name);
        const edges = [object.components[name]].flat();
        return type
          ? edges.map((values) => ({
              type,
              values,
              target: type.relationship ? values.target : undefined,
            }))
          : [];
      });
    const keys = parts.map(({ type, target }) => `${type.name} ${target}`);
    const create = (/** @type {number} */ index) =>
      new ComponentCard({
        object: this.id,
        type: parts[index].type.name,
        target: parts[index].target,
      });
    const cards = reconcile(this.list, this.cards, keys, create);
    cards.forEach((card, index) =>
      card.show(parts[index].type, parts[index].values, { object, askedAt }),
    );
  }

  pickComponent() {
    const choices = [...types.value.values()]
      .filter((type) => !type.dormant && (type.relationship || !this.present.includes(type.name)))
      .map((type) => ({
        label: type.name,
        detail: type.description,
        choose: () => this.add(type),
      }));
    showPicker(this.adder.getBoundingClientRect(), "Add a component", choices);
  }

  /** @param {ComponentType} type */
  add({ name, relationship }) {
    const add = (/** @type {string | undefined} */ target) =>
      attempt("component_add", { object: this.id, type: name, target });
    if (relationship) {
      const place = this.adder.getBoundingClientRect();
      showPicker(place, `Target of ${name}`, (search) =>
        findTargets({ kind: "object" }, search, add),
      );
    } else {
      add(undefined);
    }
  }
}

/** @param {unknown} error */
function noneIfGone(error) {
  if (!(error instanceof Refusal && error.answer.gone)) {
    throw error;
  }
  return null;
}

/** @param {HTMLElement} panel */
export function mountProperties(panel) {
  /** @type {ObjectView | null} */
  let view = null;
  const hint = "Select an object in the hierarchy or the viewport.";
  const keys = keyList([named.play, named.create, palette, help]);
  const nothing = make("div", "nothing", icon("object"), make("p", {}, hint), keys);

  /** @param {Feed} feed */
  async function update(feed) {
    const [asking, askedAt] = [view, performance.now()];
    const given = { object: asking?.id, whole: true, limit: MOST_CARDS };
    asking?.show(await feed.ask("object_get", given).catch(noneIfGone), askedAt);
  }

  const feed = new Feed({ every: 125, update });
  types.listen(() => feed.refresh());
  selection.watch((id) => {
    if (document.activeElement instanceof HTMLElement && panel.contains(document.activeElement)) {
      document.activeElement.blur(); // what was being typed goes to the object that it was meant for
    }
    view = id ? new ObjectView(id) : null;
    fill(panel, ...(view ? [view.gone, view.body] : [nothing]));
    feed.refresh();
  });
  addCommand("Rename", ["F2"], () => view?.header.name.element.focus(), canEditSelected);
  addCommand("Add a component…", ["C"], () => view?.pickComponent(), canEditSelected);
}
