import { asChoice, commandButton, named } from "../commands/commands.js";
import { activeScene } from "../commands/scenes.js";
import { help, palette } from "../commands/shortcuts.js";
import { isPlayMode, isRunning, link, status } from "../state.js";
import { fill, make, setText } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { counted } from "../ui/numbers.js";
import { showMenu } from "../ui/picker.js";

function modeName() {
  if (link.value !== "open") {
    return link.value === "connecting" ? "Connecting" : "Offline";
  }
  return isRunning() ? "Playing" : isPlayMode() ? "Paused" : "Editing";
}

function sceneButton() {
  const name = make("span", "name");
  const button = make("button", { class: "plain scene", title: "Scene" }, name, icon("down"));
  button.addEventListener("click", () =>
    showMenu(button.getBoundingClientRect(), [named.open, named.save, named.saveAs].map(asChoice)),
  );
  status.watch(() => {
    const scene = activeScene();
    setText(name, scene?.name ?? "no scene");
    button.classList.toggle("unsaved", !!scene?.unsaved);
    const title = scene ? `${scene.unsaved ? "• " : ""}${scene.name} – Instar` : "Instar";
    if (document.title !== title) {
      document.title = title;
    }
  });
  return button;
}

function undoButtons() {
  const undo = commandButton(named.undo, "undo");
  const redo = commandButton(named.redo, "redo");
  status.watch((latest) => {
    undo.title = `Undo ${latest.undo ?? ""} (${named.undo.keys[0]})`;
    redo.title = `Redo ${latest.redo ?? ""} (${named.redo.keys[0]})`;
  });
  return [undo, redo];
}

/** The console has scrolled on by the time that somebody wonders why a change does nothing. */
function failures() {
  const title = "The console says why. Until it is mended, its last good version runs.";
  const note = make("span", { class: "badge failures", title });
  status.watch(({ failed_scripts: count }) =>
    setText(note, count ? `${counted(count, "script")} to mend` : ""),
  );
  return note;
}

function transport() {
  const play = commandButton(named.play, "play");
  play.append(icon("pause"));
  play.classList.add("play");
  const others = [commandButton(named.step, "step"), commandButton(named.stop, "stop")];
  return make("div", "transport", play, ...others);
}

/** @param {HTMLElement} toolbar */
export function mountToolbar(toolbar) {
  const mode = make("span", { id: "mode" });
  const brand = make(
    "h1",
    {},
    make("img", { src: "icon.svg", alt: "" }),
    make("span", {}, "Instar"),
  );
  const save = commandButton(named.save, "save");
  const extras = [
    commandButton(palette, "search"),
    commandButton(help, "keys"),
    commandButton(named.theme, "theme"),
  ];
  fill(
    toolbar,
    make("div", "group", brand, sceneButton(), save, ...undoButtons()),
    make("div", "group", transport(), mode),
    make("div", "group", failures(), ...extras),
  );
  for (const signal of [link, status]) {
    signal.watch(() => {
      setText(mode, modeName());
      if (document.body.dataset.mode !== modeName().toLowerCase()) {
        document.body.dataset.mode = modeName().toLowerCase();
      }
    });
  }
}
