// A reference to an object or a component: a picker that searches the game, and a way to go there.
import { complain } from "../link/changes.js";
import { ask } from "../link/connection.js";
import { selection } from "../state.js";
import { make, setText } from "../ui/dom.js";
import { icon, iconButton } from "../ui/icons.js";
import { showPicker } from "../ui/picker.js";

/** @import { Field } from "../link/shapes.js" */
/** @import { Choice } from "../ui/picker.js" */

/**
 * @param {Pick<Field, "kind" | "type">} field
 * @param {string} search
 * @param {(id: string) => unknown} choose
 * @returns {Promise<Choice[]>}
 */
export async function findTargets({ kind, type }, search, choose) {
  const found = await ask("page_targets", { search, type, components: kind === "component" }).catch(
    complain,
  );
  /** @type {{ id: string, name: string, detail: string }[]} */
  const targets = found?.targets ?? [];
  return targets.map(({ id, name, detail }) => ({
    label: name || "unnamed",
    detail,
    choose: () => choose(id),
  }));
}

/** @param {string} id of an object or a component */
async function goTo(id) {
  const owner = await ask("page_owner", { id }).catch(complain);
  selection.set(owner?.id ?? selection.value);
}

/** @type {typeof import("./control.js").createControl} */
export function referenceControl(field, owner) {
  let target = "";
  const name = make("span", "name");
  const button = make("button", { class: "choice", "aria-label": owner.label }, name, icon("down"));
  const go = iconButton("go", `Select the ${owner.label}`, () => goTo(target));

  /** @param {string} search */
  async function choices(search) {
    const none = { label: "none", choose: () => owner.commit(null) };
    return [...(search === "" ? [none] : []), ...(await findTargets(field, search, owner.commit))];
  }

  button.addEventListener("click", () =>
    showPicker(
      button.getBoundingClientRect(),
      `Search for ${field.type ?? `any ${field.kind}`}`,
      choices,
    ),
  );

  /** @param {string | null} value */
  function show(value) {
    target = value ?? "";
    const known = value ? owner.nameOf(value) : undefined;
    setText(
      name,
      !value ? "none" : known === undefined ? `${value.slice(0, 8)}…` : known || "unnamed",
    );
    button.classList.toggle("faint", known === undefined);
    button.title = target;
    go.hidden = known === undefined;
  }

  return { element: make("div", "reference", button, go), show };
}
