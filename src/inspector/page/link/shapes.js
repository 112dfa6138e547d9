// The shapes of what the game's tools answer. A member that would be false or empty is left out.

/**
 * @typedef {object} Status
 * @property {"edit" | "play"} mode
 * @property {boolean} [paused]
 * @property {boolean} [read_only]
 * @property {number} tick
 * @property {{ first: number, last: number }} [history]
 * @property {Scene[]} scenes
 * @property {string} [undo] what an undo would take back
 * @property {string} [redo]
 * @property {number} [failed_scripts]
 * @property {{ buttons?: Binding[], axes?: Binding[] }} [input]
 */

/**
 * @typedef {object} Scene
 * @property {string} name
 * @property {string} [file]
 * @property {number} objects
 * @property {boolean} [active]
 * @property {boolean} [unsaved]
 */

/**
 * @typedef {object} Binding
 * @property {string} name
 * @property {string} [keys]
 * @property {string} [negative_keys]
 * @property {string} [positive_keys]
 */

/**
 * @typedef {object} ComponentType
 * @property {string} name
 * @property {string} [description]
 * @property {boolean} [required]
 * @property {boolean} [relationship]
 * @property {boolean} [dormant] its instances were loaded, and nothing defines it
 * @property {Field[]} [fields]
 */

/**
 * @typedef {object} Field
 * @property {string} name
 * @property {string} kind
 * @property {string} [type] a sequence's value type, or the type that a reference is limited to
 * @property {number} [count] of a fixed array
 * @property {string[]} [members]
 * @property {number | bigint} [min]
 * @property {number | bigint} [max]
 * @property {any} [default]
 * @property {string} [description]
 * @property {boolean} [readonly]
 */

/**
 * @typedef {object} GameObject
 * @property {string} id
 * @property {string} name
 * @property {string} [path]
 * @property {string} [parent]
 * @property {boolean} [inactive]
 * @property {number[]} [world_position]
 * @property {Record<string, any>} components
 * @property {string} [next_cursor] there are more components
 * @property {Record<string, string>} [names] of what its fields refer to, by id
 * @property {{ name: string, missing?: boolean, overrides?: Override[] }} [prefab]
 */

/** @typedef {{ kind: string, type?: string, field?: string, target?: string }} Override */

/**
 * A line of the hierarchy. A scene's has `scene`, and an object's has `id`.
 * @typedef {object} Row
 * @property {string} name
 * @property {string} [id]
 * @property {number} [scene]
 * @property {number} [objects]
 * @property {number} [depth]
 * @property {boolean} [children]
 * @property {boolean} [open]
 * @property {boolean} [inactive]
 * @property {boolean} [prefab]
 * @property {string} [color]
 * @property {boolean} [round]
 */

/**
 * @typedef {object} LogEntry
 * @property {number} sequence
 * @property {"info" | "warning" | "error"} level
 * @property {string} [kind]
 * @property {number} tick
 * @property {string} text
 */

/** @typedef {{ old_path: Path, new_path: Path }} Paths */
/** @typedef {(number[] | null)[]} Path null where the object did not exist */

export {};
