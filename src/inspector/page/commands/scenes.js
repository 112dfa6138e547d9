// Opening and saving scenes. Neither loses work without asking.
import { change, complain } from "../link/changes.js";
import { Refusal, askAll } from "../link/connection.js";
import { isPlayMode, status } from "../state.js";
import { askForText, showDialog, toast } from "../ui/dialogs.js";
import { make } from "../ui/dom.js";
import { showPicker, topOfWindow } from "../ui/picker.js";
import { stop } from "./playback.js";

export const activeScene = () => status.value.scenes.find((scene) => scene.active);

/** @param {{ as?: string, overwrite?: boolean }} given */
async function save(given) {
  try {
    const saved = await change("scene_save", given);
    toast(`Saved ${saved.file ?? "the scene"}.`);
  } catch (error) {
    const text = "The file holds changes that this scene does not have. Saving loses them.";
    if (!(error instanceof Refusal && error.answer.conflict)) {
      complain(error);
    } else if (await showDialog("Overwrite the file?", make("p", {}, text), "Overwrite")) {
      await save({ ...given, overwrite: true });
    }
  }
}

/**
 * Scenes are saved and opened in edit mode.
 * @param {string} verb
 */
async function leavePlay(verb) {
  const text = make(
    "p",
    {},
    "Stopping takes back what happened in play, but for the values that you kept.",
  );
  return (
    !isPlayMode() ||
    ((await showDialog("Stop the game?", text, `Stop and ${verb}`)) && !!(await stop()))
  );
}

export const saveScene = async () => (await leavePlay("save")) && save({});

export async function saveSceneAs() {
  const name = await askForText("Save the scene as", "Save", activeScene()?.name ?? "");
  if (name && (await leavePlay("save"))) {
    await save({ as: name });
  }
}

/** @param {{ scene: string, discard?: boolean }} given */
async function open(given) {
  try {
    await change("scene_open", given);
  } catch (error) {
    const text = "The open scene has edits that are not saved.";
    if (!(error instanceof Refusal && error.answer.unsaved)) {
      complain(error);
    } else if (await showDialog("Discard the edits?", make("p", {}, text), "Discard")) {
      await open({ ...given, discard: true });
    }
  }
}

export async function openScene() {
  const names = (await askAll("file_list", "scenes", { kind: "scenes" }).catch(complain)) ?? [];
  const choices = names.map((scene) => ({
    label: scene,
    choose: async () => (await leavePlay("open")) && open({ scene }),
  }));
  showPicker(topOfWindow(), "Open a scene", choices);
}
