// What can be done to objects.
import { attempt, complain } from "../link/changes.js";
import { askAll } from "../link/connection.js";
import { selection } from "../state.js";
import { askForText, toast } from "../ui/dialogs.js";
import { showPicker, topOfWindow } from "../ui/picker.js";

/**
 * Calls a tool that makes an object, and selects that.
 * @param {string} tool
 * @param {object} given
 */
async function makeAndSelect(tool, given) {
  const made = await attempt(tool, given);
  if (made) {
    selection.set(made.id);
  }
}

/** @param {string} [parent] */
export const createObject = (parent) => makeAndSelect("object_create", { name: "object", parent });

export const duplicateSelected = () =>
  makeAndSelect("object_duplicate", { object: selection.value });

export async function deleteSelected() {
  const object = selection.value;
  if ((await attempt("object_delete", { object })) && selection.value === object) {
    selection.set("");
  }
}

export async function placePrefab() {
  const names = (await askAll("file_list", "prefabs", { kind: "prefabs" }).catch(complain)) ?? [];
  const choices = names.map((prefab) => ({
    label: prefab,
    choose: () => makeAndSelect("prefab_instantiate", { prefab }),
  }));
  showPicker(topOfWindow(), "Place a prefab", choices);
}

export async function makePrefab() {
  const object = selection.value;
  const prefab = await askForText("Name of the new prefab", "Create", "");
  if (prefab && (await attempt("prefab_create", { object, prefab }))) {
    toast(`Created the prefab ${prefab}.`);
  }
}
