// What more than one panel needs to know.
import { Signal, remembered } from "./ui/signal.js";

/** @import { ComponentType, Paths, Status } from "./link/shapes.js" */

/** @typedef {"connecting" | "open" | "lost" | "locked"} LinkState */

export const link = new Signal(/** @type {LinkState} */ ("connecting"));

/** Names this run of the game, and so changes when the game is started again. */
export const run = new Signal("");

export const status = new Signal(/** @type {Status} */ ({ mode: "edit", tick: 0, scenes: [] }));

/** @type {Signal<Map<string, ComponentType>>} */
export const types = new Signal(new Map());

/** The id of an object, which need not be alive; empty for none. */
export const selection = remembered(sessionStorage, "selection", "");

/** Where the selected object went before and after the latest replay. */
export const paths = new Signal(/** @type {Paths | null} */ (null));

/** The tick at which the latest replay began, until the game plays on. */
export const replayedFrom = new Signal(/** @type {number | null} */ (null));

export const isPlayMode = () => status.value.mode === "play";
export const isRunning = () => isPlayMode() && !status.value.paused;
export const canEdit = () => link.value === "open" && !status.value.read_only;
