// Play mode, and moving through the history.
import { attempt } from "../link/changes.js";
import { isRunning, paths, run, selection, status } from "../state.js";

const MOST_POINTS = 2000;

/**
 * Calls a tool that answers with the new mode and tick, and shows those at once.
 * @param {Parameters<typeof attempt>} call
 */
async function control(...call) {
  const result = await attempt(...call);
  if (result) {
    const { mode, paused, tick, history } = result;
    status.set({ ...status.value, mode, paused, tick, history });
  }
  return result;
}

export const togglePlay = () => control(isRunning() ? "play_pause" : "play_start");
export const stop = () => control("play_stop");

/**
 * @param {number} tick
 * @param {string} [gesture]
 */
export const seek = (tick, gesture) => control("history_seek", { tick }, gesture);

export const canGoBack = () => status.value.tick > (status.value.history?.first ?? Infinity);
export const canReplay = () =>
  !isRunning() && status.value.tick < (status.value.history?.last ?? 0);

export const stepBack = () => control("history_seek", { back: 1 });

/** Within the history it only moves on, which keeps what lies ahead. */
export const step = () => (canReplay() ? seek(status.value.tick + 1) : control("play_step"));

export async function replay() {
  const object = selection.value;
  const result = await control("history_replay", {
    object: object || undefined,
    points: MOST_POINTS,
  });
  if (result && object) {
    paths.set({ object, old_path: result.old_path ?? [], new_path: result.new_path ?? [] });
  }
}

const forgetPaths = () => paths.set(null);
selection.listen(forgetPaths);
run.listen(forgetPaths);
status.listen(({ mode, paused }) => (mode === "edit" || !paused) && forgetPaths());
