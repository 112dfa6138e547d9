// Everything that the user can ask for by name. Buttons, menus, shortcuts, the palette and the list
// of keys all read this one table.
import { attempt } from "../link/changes.js";
import { canEdit, isPlayMode, link, replayedFrom, selection, status } from "../state.js";
import { iconButton } from "../ui/icons.js";
import { toggleTheme } from "../ui/theme.js";
import * as objects from "./objects.js";
import * as playback from "./playback.js";
import * as scenes from "./scenes.js";

/**
 * @typedef {object} Command
 * @property {string} label
 * @property {() => unknown} run
 * @property {string[]} keys such as "Ctrl+Shift+Z"; on a Mac, Ctrl stands for the command key
 * @property {() => boolean} isEnabled
 */

/** @type {Map<string, Command>} */
export const commands = new Map();

/**
 * Panels add theirs too.
 * @param {string} label
 * @param {string[]} keys
 * @param {() => unknown} run
 */
export function addCommand(label, keys, run, isEnabled = () => true) {
  const command = { label, keys, run, isEnabled };
  commands.set(label, command);
  return command;
}

export const canEditSelected = () => canEdit() && selection.value !== "";

const canStop = () => canEdit() && isPlayMode();
const canGoBack = () => canEdit() && playback.canGoBack();
const canReplay = () => canEdit() && playback.canReplay();
const canUndo = () => canEdit() && !!status.value.undo;
const canRedo = () => canEdit() && !!status.value.redo;
const createChild = () => objects.createObject(selection.value);

export const named = {
  play: addCommand("Play or pause", ["P"], playback.togglePlay, canEdit),
  stop: addCommand("Stop and return to editing", ["Shift+P"], playback.stop, canStop),
  step: addCommand("Step one tick", ["."], playback.step, canEdit),
  back: addCommand("Go back one tick", [","], playback.stepBack, canGoBack),
  replay: addCommand("Replay from here", ["R"], playback.replay, canReplay),
  undo: addCommand("Undo", ["Ctrl+Z"], () => attempt("edit_undo"), canUndo),
  redo: addCommand("Redo", ["Ctrl+Shift+Z", "Ctrl+Y"], () => attempt("edit_redo"), canRedo),
  save: addCommand("Save the scene", ["Ctrl+S"], scenes.saveScene, canEdit),
  saveAs: addCommand("Save the scene as…", [], scenes.saveSceneAs, canEdit),
  open: addCommand("Open a scene…", ["Ctrl+O"], scenes.openScene, canEdit),
  create: addCommand("New object", ["N"], () => objects.createObject(), canEdit),
  createChild: addCommand("New child", ["Shift+N"], createChild, canEditSelected),
  place: addCommand("Place a prefab…", [], objects.placePrefab, canEdit),
  makePrefab: addCommand("Make a prefab of it…", [], objects.makePrefab, canEditSelected),
  duplicate: addCommand("Duplicate", ["Ctrl+D"], objects.duplicateSelected, canEditSelected),
  delete: addCommand(
    "Delete",
    ["Delete", "Ctrl+Backspace"],
    objects.deleteSelected,
    canEditSelected,
  ),
  deselect: addCommand("Select nothing", ["Escape"], () => selection.set("")),
  theme: addCommand("Switch between light and dark", ["T"], toggleTheme),
};

/**
 * @param {Command} command
 * @returns {import("../ui/picker.js").Choice | false}
 */
export const asChoice = ({ label, keys, run, isEnabled }) =>
  isEnabled() && { label, detail: keys[0], choose: run };

/**
 * A button that is enabled while its command is.
 * @param {Command} command
 * @param {import("../ui/icons.js").IconName} picture
 */
export function commandButton({ label, keys, run, isEnabled }, picture) {
  const button = iconButton(picture, label, () => run());
  button.title = keys.length > 0 ? `${label} (${keys[0]})` : label;
  for (const signal of [link, status, selection, replayedFrom]) {
    signal.watch(() => (button.disabled = !isEnabled()));
  }
  return button;
}
