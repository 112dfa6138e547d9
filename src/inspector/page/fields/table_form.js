// The values of a table field as scene files write them, taken apart and put together again.

/** @typedef {[key: any, value: any]} Entry */

/** @param {string} kind */
const flatCurve = (kind, /** @type {any} */ value) => ({
  $sequence: { kind, keypoints: [0, 1].map((time) => ({ time, value })) },
});

/** What a value becomes when it is given another type. */
export const FIRST_VALUES = {
  nil: null,
  number: 0,
  string: "",
  boolean: false,
  table: {},
  list: [0],
  vec3: { $vec3: [0, 0, 0] },
  vec4: { $vec4: [0, 0, 0, 0] },
  quat: { $quat: [0, 0, 0, 1] },
  color: { $color: [1, 1, 1, 1] },
  object: { $object: null },
  component: { $component: null },
  curve: flatCurve("NumberSequence", 0),
  gradient: flatCurve("ColorSequence", [1, 1, 1, 1]),
};

/** @typedef {keyof typeof FIRST_VALUES} TypeName */

/**
 * The key that says what an object stands for, such as "$vec3".
 * @param {any} value
 */
export function markerOf(value) {
  const [key] = typeof value === "object" && value !== null ? Object.keys(value) : [];
  return /^\$[a-z]/.test(key ?? "") && key !== "$entries" ? key : undefined;
}

/**
 * @param {any} value
 * @returns {TypeName}
 */
export function typeOf(value) {
  const marker = markerOf(value);
  if (marker === "$sequence") {
    return value[marker].kind === "ColorSequence" ? "gradient" : "curve";
  }
  if (marker || value === null || Array.isArray(value)) {
    return /** @type {TypeName} */ (marker?.slice(1) ?? (value === null ? "nil" : "list"));
  }
  return /** @type {TypeName} */ (
    { object: "table", bigint: "number" }[String(typeof value)] ?? typeof value
  );
}

/**
 * @param {any} table
 * @returns {Entry[]}
 */
export function entriesOf(table) {
  if (Array.isArray(table)) {
    return table.map((value, index) => [index + 1, value]);
  }
  return (
    table.$entries ??
    Object.entries(table).map(([key, value]) => [key.replace(/^\$\$/, "$"), value])
  );
}

/** @param {Entry[]} entries */
export function tableOf(entries) {
  if (entries.every(([key]) => typeof key === "string")) {
    return Object.fromEntries(
      entries.map(([key, value]) => [key.startsWith("$") ? `$${key}` : key, value]),
    );
  }
  const isList = entries.every(([key], index) => key === index + 1);
  return isList ? entries.map(([, value]) => value) : { $entries: entries };
}

/**
 * A key as Luau writes it, but without quotes around a string.
 * @param {any} key
 */
export const keyText = (key) => (typeof key === "string" ? key : `[${key}]`);

/** @param {string} text */
export const parseKey = (text) =>
  /^\[-?\d+(\.\d+)?\]$/.test(text) ? Number(text.slice(1, -1)) : text;
