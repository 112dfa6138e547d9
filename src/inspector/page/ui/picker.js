// A list to choose from, by mouse or keyboard: menus, pickers and the command palette.
import { fill, make, newId } from "./dom.js";
import { onKeys } from "./keys.js";
import { clamp } from "./numbers.js";

const MOST_SHOWN = 200;
const MARGIN = 6;

/**
 * @typedef {object} Choice
 * @property {string} label
 * @property {string} [detail]
 * @property {() => unknown} choose
 */

/** @typedef {{ left: number, bottom: number }} Place */

class Picker {
  /** @type {Choice[]} */
  choices = [];
  current = 0;
  list = make("div", { class: "choices", role: "listbox", id: newId(), tabindex: -1 });

  /**
   * @param {Place} place
   * @param {string} name
   * @param {HTMLInputElement} [search]
   */
  constructor(place, name, search) {
    this.place = place;
    this.focused = search ?? this.list;
    search?.setAttribute("aria-controls", this.list.id);
    const dialog = make("dialog", search ? "picker wide" : "picker", search, this.list);
    dialog.addEventListener("close", () => dialog.remove());
    dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
    dialog.ariaLabel = this.list.ariaLabel = name;
    onKeys(dialog, {
      ArrowDown: () => this.move(1),
      ArrowUp: () => this.move(-1),
      Enter: () => this.listed.then(() => this.choose(this.current)),
    });
    document.body.appendChild(dialog).showModal();
    this.dialog = dialog;
    /** Settles once the list matches what has been typed. */
    this.listed = Promise.resolve();
  }

  /** @param {Choice[]} choices */
  show(choices) {
    this.choices = choices.slice(0, MOST_SHOWN);
    const rows = this.choices.map(({ label, detail }, index) => {
      const [onclick, onpointermove] = [() => this.choose(index), () => this.highlight(index)];
      const parts = [make("span", "label", label), make("span", "detail", detail)];
      return make("div", { role: "option", id: newId(), onclick, onpointermove }, ...parts);
    });
    fill(this.list, ...rows, rows.length === 0 && make("p", "empty", "Nothing matches."));
    this.highlight(0);
    const { offsetWidth, offsetHeight, style } = this.dialog;
    style.left = `${clamp(this.place.left, MARGIN, innerWidth - offsetWidth - MARGIN)}px`;
    style.top = `${clamp(this.place.bottom + 2, MARGIN, innerHeight - offsetHeight - MARGIN)}px`;
  }

  /** @param {number} index */
  highlight(index) {
    this.list.children[this.current]?.removeAttribute("aria-selected");
    this.current = index;
    this.list.children[index]?.setAttribute("aria-selected", "true");
    this.focused.setAttribute("aria-activedescendant", this.list.children[index]?.id ?? "");
  }

  /** @param {number} index */
  choose(index) {
    if (this.choices[index] && this.dialog.open) {
      this.dialog.close();
      this.choices[index].choose();
    }
  }

  /** @param {number} step */
  move(step) {
    if (this.choices.length > 0) {
      this.highlight((this.current + step + this.choices.length) % this.choices.length);
      this.list.children[this.current].scrollIntoView({ block: "nearest" });
    }
  }
}

/**
 * @param {Place} place
 * @param {(Choice | false | undefined)[]} choices
 */
export function showMenu(place, choices) {
  const offered = choices.filter((choice) => !!choice);
  if (offered.length > 0) {
    new Picker(place, "Actions").show(offered);
  }
}

/**
 * @param {Place} place
 * @param {string} prompt
 * @param {Choice[] | ((text: string) => Promise<Choice[]>)} source
 */
export function showPicker(place, prompt, source) {
  const search = make("input", { type: "text", placeholder: prompt, "aria-label": prompt });
  Object.assign(search, { role: "combobox", ariaExpanded: "true", spellcheck: false });
  const picker = new Picker(place, prompt, search);

  async function list() {
    const typed = search.value;
    const text = typed.trim().toLowerCase();
    const choices = Array.isArray(source)
      ? source.filter((choice) => choice.label.toLowerCase().includes(text))
      : await source(typed.trim());
    if (typed === search.value) {
      picker.show(choices);
    }
  }

  search.addEventListener("input", () => (picker.listed = list()));
  picker.listed = list();
}

/** Near the top of the window, for a picker that belongs to no control. */
export const topOfWindow = () => ({ left: innerWidth / 2 - 165, bottom: 70 });

/** @param {MouseEvent} event */
export const atPointer = (event) => ({ left: event.clientX, bottom: event.clientY });
