// JSON in which whole numbers of 64 bits stay exact, as bigints.

/**
 * @param {string} _key
 * @param {unknown} value
 * @param {{ source?: string }} [context]
 */
function revive(_key, value, context) {
  const isRounded = typeof value === "number" && !Number.isSafeInteger(value);
  return isRounded && /^-?\d+$/.test(context?.source ?? "") ? BigInt(context?.source ?? 0) : value;
}

/** @param {string} text */
export const fromJson = (text) => JSON.parse(text, /\d{16}/.test(text) ? revive : undefined);

/** @type {(text: string) => unknown} */
const verbatim = /** @type {any} */ (JSON).rawJSON ?? Number;

/** @param {unknown} value */
export const toJson = (value) =>
  JSON.stringify(value, (_, item) => (typeof item === "bigint" ? verbatim(String(item)) : item));
