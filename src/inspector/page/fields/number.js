// A box for a number, which can be typed, stepped with the arrow keys, or dragged by its label.
import { followDrag, newGesture } from "../ui/drag.js";
import { brief, clamp, snap } from "../ui/numbers.js";
import { TextBox } from "./text_box.js";

/** @import { Field } from "../link/shapes.js" */
/** @import { Control, Owner } from "./control.js" */

const PIXELS_FOR_A_STEP = 4;

export const isWhole = (/** @type {Field} */ field) => /^[iu]\d/.test(field.kind);

/**
 * Takes a decimal comma too.
 * @param {string} typed
 * @returns {number | bigint | undefined}
 */
function parseNumber(typed) {
  const text = typed.trim().replace("−", "-");
  if (/^[-+]?\d{16,}$/.test(text)) {
    return BigInt(text);
  }
  const isAmbiguous = /^[-+]?[1-9]\d{0,2},\d{3}$/.test(text); // "1,000"
  const number = Number(text.replace(",", "."));
  return text === "" || isAmbiguous || !Number.isFinite(number) ? undefined : number;
}

/**
 * @param {Field} field
 * @param {Owner} owner
 * @returns {Control}
 */
export function numberBox(field, owner) {
  /** @type {number | bigint} */
  let current = 0;
  const lowest = Number(field.min ?? (field.kind.startsWith("u") ? 0 : -Infinity));
  const highest = Number(field.max ?? Infinity);

  /** @param {string} text */
  async function submit(text) {
    const number = parseNumber(text);
    if (number === undefined) {
      owner.reject(`"${text}" is not a number such as 1000 or 1.5`);
    }
    return number !== undefined && owner.commit(number);
  }

  const box = new TextBox({ label: owner.label, submit, cancel: () => owner.reject("") });
  box.element.classList.add("number");

  /**
   * @param {number | bigint} from
   * @param {number} steps
   */
  function stepped(from, steps) {
    if (typeof from === "bigint") {
      return from + BigInt(Math.round(steps));
    }
    const fine = highest - lowest <= 2 ? 0.01 : 0.1;
    const moved = isWhole(field) ? from + Math.round(steps) : snap(from + steps * fine, fine / 10);
    return clamp(moved, lowest, highest);
  }

  box.element.addEventListener("keydown", (event) => {
    const direction = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (direction) {
      event.preventDefault();
      const from = parseNumber(box.element.value) ?? current;
      const value = stepped(from, direction * (event.shiftKey ? 10 : 1));
      box.replace(String(value));
      owner.commit(value);
    }
  });

  /** @param {PointerEvent} start */
  function scrub(start) {
    if (start.button !== 0 || box.element.matches(":disabled")) {
      return;
    }
    const [from, gesture] = [current, newGesture()];
    followDrag(start, {
      move(event, dx) {
        const steps = Math.round(dx / PIXELS_FOR_A_STEP) * (event.shiftKey ? 10 : 1);
        owner.commit(stepped(from, steps), gesture);
      },
    });
  }

  /** @param {number | bigint} value */
  function show(value) {
    current = value;
    box.show(String(value), typeof value === "object" ? "" : brief(value));
  }

  return { element: box.element, show, scrub };
}
