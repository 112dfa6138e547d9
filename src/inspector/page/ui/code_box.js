// A text box for Luau, with line numbers and colours. The box's own text is transparent, over a
// coloured copy of the lines in sight, so that typing, undo and selection are the browser's.
import { fill, make, setText } from "./dom.js";
import { onKeys } from "./keys.js";

const LINE_HEIGHT = 18; // as in dock.css
const INDENT = "    ";
const KEYWORDS =
  "and break continue do else elseif end false for function if in local nil not or repeat return " +
  "self then true until while";

/** Each group is named after its class in dock.css. */
const TOKENS = new RegExp(
  [
    /(?<comment>--(?:\[(?<outer>=*)\[[^]*?(?:\]\k<outer>\]|$)|.*))/.source,
    /(?<string>(?<quote>["'`])(?:\\[^]|[^\\\n])*?\k<quote>|\[(?<inner>=*)\[[^]*?\]\k<inner>\])/
      .source,
    /(?<number>\b\d[\w.]*)/.source,
    `(?<keyword>\\b(?:${KEYWORDS.replaceAll(" ", "|")})\\b)`,
  ].join("|"),
  "g",
);

/**
 * @param {string} text
 * @param {number} lines how many to pass
 * @returns {number} where the next one begins
 */
function skipLines(text, lines, from = 0) {
  for (; lines > 0 && from < text.length; lines--) {
    from = text.indexOf("\n", from) + 1 || text.length;
  }
  return from;
}

/**
 * @param {string} text all up to the last line in sight, since a comment may begin far above
 * @param {number} from
 */
function coloured(text, from) {
  const pieces = [];
  for (const { 0: token, index, groups = {} } of text.matchAll(TOKENS)) {
    const end = index + token.length;
    if (end > from) {
      const kind = Object.keys(groups).find((name) => groups[name] === token);
      pieces.push(
        text.slice(from, index),
        make("span", kind, text.slice(Math.max(from, index), end)),
      );
      from = end;
    }
  }
  return [...pieces, text.slice(from)];
}

/** @param {string} text inserted in the one way that the box's own undo sees */
const type = (text) => document.execCommand("insertText", false, text);

export class CodeBox {
  #numbers = make("pre", "numbers");
  #copy = make("pre", "copy");

  /** @param {string} label */
  constructor(label) {
    const input = make("textarea", { spellcheck: "false", wrap: "off", "aria-label": label });
    const backdrop = make("div", { "aria-hidden": "true" }, this.#copy, this.#numbers);
    this.input = input;
    this.element = make("div", "code", backdrop, input);
    input.addEventListener("input", () => this.#paint());
    input.addEventListener("scroll", () => this.#paint());
    new ResizeObserver(() => this.#paint()).observe(input);
    onKeys(input, {
      Tab: () => type(INDENT),
      Enter: () => type(`\n${this.#indentation()}`),
      Escape: () => input.blur(),
    });
  }

  /** @param {string} text */
  show(text) {
    this.input.value = text;
    this.#paint();
  }

  /** @param {number} line from one; zero is the start, with nothing selected */
  select(line) {
    const { input } = this;
    const start = skipLines(input.value, line - 1);
    const length = line > 0 ? input.value.slice(start).search(/\n|$/) : 0;
    input.setSelectionRange(start, start + length);
    input.focus();
    input.scrollTo(0, line * LINE_HEIGHT - input.clientHeight / 2);
  }

  #indentation() {
    const before = this.input.value.slice(0, this.input.selectionStart);
    return /^[ \t]*/.exec(before.slice(before.lastIndexOf("\n") + 1))?.[0];
  }

  #paint() {
    const { value, scrollTop, scrollLeft, clientHeight } = this.input;
    const first = Math.floor(scrollTop / LINE_HEIGHT);
    const from = skipLines(value, first);
    const to = skipLines(value, clientHeight / LINE_HEIGHT + 1, from);
    fill(this.#copy, ...coloured(value.slice(0, to), from));
    const lines = value.slice(from, to).split("\n");
    setText(this.#numbers, lines.map((_, index) => first + index + 1).join("\n"));
    const top = first * LINE_HEIGHT - scrollTop;
    this.#copy.style.translate = `${-scrollLeft}px ${top}px`;
    this.#numbers.style.translate = `0 ${top}px`;
  }
}
