// The keyboard's way to the commands: shortcuts, the palette, and the list of keys.
import { showDialog } from "../ui/dialogs.js";
import { make, takesText } from "../ui/dom.js";
import { showPicker, topOfWindow } from "../ui/picker.js";
import { addCommand, asChoice, commands } from "./commands.js";

/** In a text box, every other shortcut is the box's own. */
const WHILE_TYPING = ["Ctrl+S", "Ctrl+K", "Ctrl+O"];

/** @param {KeyboardEvent} event */
export function shortcutOf(event) {
  const isLetter = /^\p{L}$/u.test(event.key);
  return [
    event.ctrlKey || event.metaKey ? "Ctrl+" : "",
    event.altKey ? "Alt+" : "",
    event.shiftKey && (isLetter || event.key.length > 1) ? "Shift+" : "",
    isLetter ? event.key.toUpperCase() : event.key,
  ].join("");
}

function showPalette() {
  const choices = [...commands.values()].map(asChoice).filter((choice) => !!choice);
  showPicker(topOfWindow(), "Run a command", choices);
}

function showKeys() {
  const rows = [...commands.values()]
    .filter(({ keys }) => keys.length > 0)
    .map(({ label, keys }) => make("div", {}, make("span", {}, label), make("kbd", {}, keys[0])));
  showDialog("Keyboard shortcuts", make("div", "shortcuts", ...rows));
}

export const palette = addCommand("Run a command…", ["Ctrl+K"], showPalette);
export const help = addCommand("Keyboard shortcuts", ["?"], showKeys);

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (event.defaultPrevented || !event.key || document.querySelector("dialog[open]")) {
    return;
  }
  const shortcut = shortcutOf(event);
  const command = [...commands.values()].find(({ keys }) => keys.includes(shortcut));
  if (!command || (takesText(event.target) && !WHILE_TYPING.includes(shortcut))) {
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
