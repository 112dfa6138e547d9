import { make } from "../ui/dom.js";

/**
 * @typedef {object} TextBoxRules
 * @property {string} label
 * @property {(text: string) => Promise<boolean>} submit
 * @property {() => void} [cancel]
 * @property {boolean} [hasLines] Shift+Enter begins a new line
 */

/**
 * A box that shows a live value until it gets the focus, and is the user's from then on. Enter or
 * leaving submits what was typed, and Escape drops it.
 */
export class TextBox {
  #exact = "";
  #short = "";
  #isTyped = false;

  /** @param {TextBoxRules} rules */
  constructor(rules) {
    const attributes = { "aria-label": rules.label, spellcheck: "false", autocomplete: "off" };
    this.rules = rules;
    /** @type {HTMLElement & { value: string, select(): void }} */
    this.element = rules.hasLines
      ? make("textarea", { ...attributes, rows: 1 })
      : make("input", { ...attributes, type: "text" });
    this.element.addEventListener("input", () => (this.#isTyped = true));
    this.element.addEventListener("focus", () => this.#onFocus());
    this.element.addEventListener("blur", () => this.#onBlur());
    this.element.addEventListener("keydown", (event) => this.#onKey(event));
  }

  /**
   * @param {string} exact
   * @param {string} [short] shown while the box does not have the focus
   */
  show(exact, short = exact) {
    this.#exact = exact;
    this.#short = short;
    if (document.activeElement !== this.element && this.element.value !== short) {
      this.element.value = short;
    }
  }

  /** @param {string} text stands in the box, focus or not, as a value that has been submitted */
  replace(text) {
    this.#exact = this.#short = this.element.value = text;
    this.#isTyped = false;
  }

  #onFocus() {
    if (!this.#isTyped && !this.rules.hasLines) {
      this.element.value = this.#exact;
      this.element.select();
    }
  }

  async #onBlur() {
    if (document.activeElement === this.element) {
      return; // the window lost the focus, and the typing goes on when it is back
    }
    if (this.#isTyped) {
      this.#isTyped = false;
      await this.rules.submit(this.element.value);
    }
    this.show(this.#exact, this.#short);
  }

  /** A refused text stays, to be corrected. */
  async #submit() {
    const text = this.element.value;
    const wasTyped = this.#isTyped;
    this.#isTyped = false;
    if ((!wasTyped || (await this.rules.submit(text))) && this.element.value === text) {
      this.element.blur();
    }
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (event.isComposing) {
      return;
    }
    if (event.key === "Enter" && !(event.shiftKey && this.rules.hasLines)) {
      event.preventDefault();
      this.#submit();
    } else if (event.key === "Escape") {
      event.preventDefault();
      this.#isTyped = false;
      this.rules.cancel?.();
      this.element.blur();
    }
  }
}
