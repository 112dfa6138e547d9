// The keyboard's way to the commands: shortcuts, the palette, and the list of keys.
import { showDialog } from "../ui/dialogs.js";
import { make, takesText } from "../ui/dom.js";
import { shortcutOf } from "../ui/keys.js";
import { showPicker, topOfWindow } from "../ui/picker.js";
import { addCommand, asChoice, commands } from "./commands.js";

/** In a text box, every other shortcut is the box's own. */
const WHILE_TYPING = ["Ctrl+S", "Ctrl+K", "Ctrl+O"];

/**
 * A menu takes letters to find its members by, and has no undo of its own.
 * @param {EventTarget | null} target
 * @param {string} shortcut
 */
function belongsTo(target, shortcut) {
  return takesText(target)
    ? !WHILE_TYPING.includes(shortcut)
    : target instanceof HTMLSelectElement && !shortcut.startsWith("Ctrl+");
}

function showPalette() {
  const choices = [...commands.values()].map(asChoice).filter((choice) => !!choice);
  showPicker(topOfWindow(), "Run a command", choices);
}

/** @param {import("./commands.js").Command[]} listed */
export function keyList(listed) {
  const rows = listed
    .filter(({ keys }) => keys.length > 0)
    .map(({ label, keys }) => make("div", {}, make("span", {}, label), make("kbd", {}, keys[0])));
  return make("div", "shortcuts", ...rows);
}

const showKeys = () => showDialog("Keyboard shortcuts", keyList([...commands.values()]));

export const palette = addCommand("Run a command…", ["Ctrl+K"], showPalette);
export const help = addCommand("Keyboard shortcuts", ["?"], showKeys);

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (event.defaultPrevented || !event.key || document.querySelector("dialog[open]")) {
    return;
  }
  const shortcut = shortcutOf(event);
  const command = [...commands.values()].find(({ keys }) => keys.includes(shortcut));
  if (!command || belongsTo(event.target, shortcut)) {
    return;
  }
  event.preventDefault();
  if (event.target instanceof HTMLElement && takesText(event.target)) {
    event.target.blur(); // so that what was typed is part of what is saved
  }
  if (command.isEnabled()) {
    command.run();
  }
}

export const listenForShortcuts = () => addEventListener("keydown", onKey);
