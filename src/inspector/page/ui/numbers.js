/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/**
 * The smallest of 1, 2 and 5 times a power of ten that is at least `size`.
 * @param {number} size
 */
export function roundStep(size) {
  const power = 10 ** Math.floor(Math.log10(size));
  return power * ([1, 2, 5].find((times) => times * power >= size) ?? 10);
}

/**
 * The nearest multiple of `step`, without the dust that multiplying leaves.
 * @param {number} value
 * @param {number} step
 */
export const snap = (value, step) => Number((Math.round(value / step) * step).toPrecision(12));

/**
 * Few enough digits to be read while it changes.
 * @param {number | bigint} value
 */
export function brief(value) {
  if (typeof value === "bigint" || Number.isInteger(value)) {
    return String(value);
  }
  const size = Math.abs(value);
  return String(Number(size < 0.01 ? value.toPrecision(2) : value.toFixed(size < 10 ? 3 : 2)));
}

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
