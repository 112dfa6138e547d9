// A small editor, for the change that is tried between a scrub and a replay.
import { shortcutOf } from "../commands/shortcuts.js";
import { change, complain } from "../link/changes.js";
import { Refusal, ask, askAll } from "../link/connection.js";
import { Feed } from "../link/feed.js";
import { canEdit } from "../state.js";
import { showDialog, toast } from "../ui/dialogs.js";
import { fill, make, setText } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { showPicker } from "../ui/picker.js";
import { withLinks } from "./console.js";

const INDENT = "    ";

/** @param {string} path */
const readSource = async (path) => (await ask("page_script", { path })).source;

/** A text box turns every line ending into a line feed. */
const asTyped = (/** @type {string} */ source) => source.replace(/\r\n?/g, "\n");

export class Scripts {
  path = "";
  /** The file as it was last read or written. */
  source = "";
  text = make("textarea", {
    spellcheck: "false",
    wrap: "off",
    "aria-label": "Script",
    hidden: true,
  });
  lineNumbers = make("pre", { "aria-hidden": "true" });
  problem = make("div", { class: "problem", role: "alert" });
  element = make(
    "div",
    "scripts",
    make("div", "source", this.lineNumbers, this.text),
    this.problem,
  );
  name = make("span", "name", "Open a script…");
  chooser = make(
    "button",
    { class: "plain", onclick: () => this.choose() },
    this.name,
    icon("down"),
  );
  saver = make(
    "button",
    { onclick: () => this.save(), title: "Ctrl+S", disabled: true },
    "Save and reload",
  );
  tools = make("div", "tools", this.chooser, this.saver);
  feed = new Feed({ every: 1500, update: () => this.followFile() });

  constructor() {
    this.text.addEventListener("input", () => this.onText());
    this.text.addEventListener("scroll", () => (this.lineNumbers.scrollTop = this.text.scrollTop));
    this.text.addEventListener("keydown", (event) => this.onKey(event));
    addEventListener("beforeunload", (event) => this.isChanged && event.preventDefault());
  }

  get isChanged() {
    return this.text.value !== asTyped(this.source);
  }

  onShown() {
    this.feed.refresh();
  }

  async choose() {
    const paths = (await askAll("file_list", "scripts", { kind: "scripts" }).catch(complain)) ?? [];
    const choices = paths.map((path) => ({ label: path, choose: () => this.open(path) }));
    showPicker(this.chooser.getBoundingClientRect(), "Open a script", choices);
  }

  /**
   * @param {string} path
   * @param {number} [line]
   */
  async open(path, line) {
    if (path !== this.path) {
      const warning = make("p", {}, `${this.path} has changes that are not saved.`);
      if (this.isChanged && !(await showDialog("Discard the changes?", warning, "Discard"))) {
        return;
      }
      const source = await readSource(path).catch(complain);
      if (source === undefined) {
        return;
      }
      this.path = path;
      setText(this.name, path);
      fill(this.problem);
      this.show(source);
    }
    this.goTo(line);
  }

  /** @param {string} source */
  show(source) {
    this.source = this.text.value = source;
    this.text.hidden = false;
    this.onText();
  }

  goTo(line = 0) {
    const lines = this.text.value.split("\n");
    const start = lines
      .slice(0, Math.max(line - 1, 0))
      .reduce((sum, each) => sum + each.length + 1, 0);
    this.text.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
    this.text.focus();
    this.text.scrollTop =
      (line / lines.length) * this.text.scrollHeight - this.text.clientHeight / 2;
  }

  /** Shows what another editor has saved, unless that would lose what was typed here. */
  async followFile() {
    const { path, source } = this;
    if (path && !this.element.hidden && !this.isChanged) {
      const latest = await readSource(path);
      if (latest !== source && source === this.source && path === this.path && !this.isChanged) {
        this.show(latest);
      }
    }
  }

  onText() {
    setText(
      this.lineNumbers,
      this.text.value
        .split("\n")
        .map((_, index) => index + 1)
        .join("\n"),
    );
    this.saver.disabled = !this.isChanged || !canEdit();
    this.chooser.classList.toggle("unsaved", this.isChanged);
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const shortcut = shortcutOf(event);
    if (shortcut === "Ctrl+S") {
      this.save();
    } else if (shortcut === "Tab") {
      document.execCommand("insertText", false, INDENT); // the one way that the box's own undo sees
    } else if (shortcut === "Escape") {
      this.text.blur();
    } else {
      return;
    }
    event.preventDefault();
  }

  async mayOverwrite() {
    const warning = make("p", {}, `${this.path} has changed on disk since you began.`);
    const isUnchanged = (await readSource(this.path)) === this.source;
    return isUnchanged || showDialog("Overwrite the file?", warning, "Overwrite");
  }

  async save() {
    const { path, text } = this;
    const source = this.source.includes("\r\n") ? text.value.replaceAll("\n", "\r\n") : text.value;
    try {
      if (await this.mayOverwrite()) {
        await change("script_write", { path, source });
        this.source = source;
        fill(this.problem);
        this.onText();
        toast(`Reloaded ${path}.`);
      }
    } catch (error) {
      if (!(error instanceof Refusal)) {
        throw error;
      }
      fill(this.problem, ...withLinks(error.message, (...place) => this.open(...place)));
    }
  }
}
