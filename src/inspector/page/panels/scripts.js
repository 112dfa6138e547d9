// A small editor, for the change that is tried between a scrub and a replay.
import { change, complain } from "../link/changes.js";
import { Refusal, ask, askAll } from "../link/connection.js";
import { Feed } from "../link/feed.js";
import { canEdit } from "../state.js";
import { CodeBox } from "../ui/code_box.js";
import { showDialog, toast } from "../ui/dialogs.js";
import { fill, make, reconcile, setText } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { onKeys } from "../ui/keys.js";
import { showPicker } from "../ui/picker.js";
import { withLinks } from "./console.js";

const MOST_LISTED = 200;

const listScripts = () => askAll("file_list", "scripts", { kind: "scripts" });

/** @param {string} path */
const readSource = async (path) => (await ask("page_script", { path })).source;

/** A text box turns every line ending into a line feed. */
const asTyped = (/** @type {string} */ source) => source.replace(/\r\n?/g, "\n");

export class Scripts {
  path = "";
  /** The file as it was last read or written. */
  source = "";
  code = new CodeBox("Script");
  /** In the box's place until a script is open. */
  files = make("div", { class: "files", "data-empty": "There are no script files." });
  /** @type {Map<string, { element: HTMLElement }>} */
  listed = new Map();
  problem = make("div", { class: "problem", role: "alert" });
  element = make("div", "scripts", this.files, this.problem);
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
  feed = new Feed({ every: 1500, update: () => this.update() });

  constructor() {
    this.code.input.addEventListener("input", () => this.onText());
    onKeys(this.code.input, { "Ctrl+S": () => this.save() });
    addEventListener("beforeunload", (event) => this.isChanged && event.preventDefault());
  }

  get isChanged() {
    return this.code.input.value !== asTyped(this.source);
  }

  onShown() {
    this.feed.refresh();
  }

  async choose() {
    const paths = (await listScripts().catch(complain)) ?? [];
    const choices = paths.map((path) => ({ label: path, choose: () => this.open(path) }));
    showPicker(this.chooser.getBoundingClientRect(), "Open a script", choices);
  }

  /**
   * @param {string} path
   * @param {number} [line]
   */
  async open(path, line = 0) {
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
      this.files.replaceWith(this.code.element);
      this.show(source);
    }
    this.code.select(line);
  }

  /** @param {string} source */
  show(source) {
    this.source = source;
    this.code.show(source);
    this.onText();
  }

  async update() {
    if (!this.element.hidden) {
      await (this.path ? this.followFile() : this.listFiles());
    }
  }

  async listFiles() {
    const paths = (await listScripts()).slice(0, MOST_LISTED);
    reconcile(this.files, this.listed, paths, (index) => {
      const attributes = { class: "plain", onclick: () => this.open(paths[index]) };
      return { element: make("button", attributes, make("span", "name", paths[index])) };
    });
  }

  /** Shows what another editor has saved, unless that would lose what was typed here. */
  async followFile() {
    const { path, source } = this;
    if (!this.isChanged) {
      const latest = await readSource(path);
      if (latest !== source && source === this.source && path === this.path && !this.isChanged) {
        this.show(latest);
      }
    }
  }

  onText() {
    this.saver.disabled = !this.isChanged || !canEdit();
    this.chooser.classList.toggle("unsaved", this.isChanged);
  }

  async mayOverwrite() {
    const warning = make("p", {}, `${this.path} has changed on disk since you began.`);
    const isUnchanged = (await readSource(this.path)) === this.source;
    return isUnchanged || showDialog("Overwrite the file?", warning, "Overwrite");
  }

  async save() {
    const { path } = this;
    const typed = this.code.input.value;
    const source = this.source.includes("\r\n") ? typed.replaceAll("\n", "\r\n") : typed;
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
