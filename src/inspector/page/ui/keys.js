// Names for key presses, such as "Ctrl+Shift+Z". On a Mac, Ctrl stands for the command key.

/**
 * What is typed is no use where the letters are not Latin, or Alt makes a symbol, as on a Mac.
 * @param {KeyboardEvent} event
 */
function keyOf({ key, code, altKey }) {
  const place = /^(?:Key|Digit)(.)$/.exec(code)?.[1];
  const isForeign = /^[^\P{L}a-zA-Z]$/u.test(key) || (altKey && /^[^ -~]$/u.test(key));
  return place && isForeign ? place : key;
}

/** @param {KeyboardEvent} event */
export function shortcutOf(event) {
  const key = keyOf(event);
  const isLetter = /^[a-z]$/i.test(key);
  return [
    event.ctrlKey || event.metaKey ? "Ctrl+" : "",
    event.altKey ? "Alt+" : "",
    event.shiftKey && (isLetter || key.length > 1) ? "Shift+" : "",
    isLetter ? key.toUpperCase() : key,
  ].join("");
}

/**
 * Gives the element the keys of a table, ahead of the browser and the page's shortcuts.
 * @template T
 * @param {HTMLElement} element
 * @param {Record<string, T>} table
 * @param {(entry: T) => unknown} [use] without it, the entries are functions to call
 */
export function onKeys(element, table, use = (entry) => /** @type {Function} */ (entry)()) {
  element.addEventListener("keydown", (event) => {
    const entry = event.key && !event.isComposing ? table[shortcutOf(event)] : undefined;
    if (entry !== undefined) {
      event.preventDefault();
      use(entry);
    }
  });
}
