// Play mode, and moving through the history.
import { attempt } from "../link/changes.js";
import { isRunning, paths, replayedFrom, run, selection, status } from "../state.js";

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

export const pause = () => control("play_pause");
export const togglePlay = () => (isRunning() ? pause() : control("play_start"));
export const stop = () => control("play_stop");

/**
 * @param {number} tick
 * @param {string} [gesture]
 */
export const seek = (tick, gesture) => control("history_seek", { tick }, gesture);

export const canGoBack = () => status.value.tick > (status.value.history?.first ?? Infinity);
const hasFuture = () => !isRunning() && status.value.tick < (status.value.history?.last ?? 0);
export const canReplay = () => hasFuture() || replayedFrom.value !== null;

export const stepBack = () => control("history_seek", { back: 1 });

/** Within the history it only moves on, which keeps what lies ahead. */
export const step = () => (hasFuture() ? seek(status.value.tick + 1) : control("play_step"));

/** At the end of a replay it runs the same stretch again, for the next change to be tried. */
export async function replay() {
  const object = selection.value;
  const result = await control("history_replay", {
    from: hasFuture() ? undefined : replayedFrom.value,
    object: object || undefined,
    points: MOST_POINTS,
  });
  if (result) {
    replayedFrom.set(result.from);
    paths.set(object ? { old_path: result.old_path, new_path: result.new_path } : null);
  }
}

function forgetReplay() {
  paths.set(null);
  replayedFrom.set(null);
}

selection.listen(() => paths.set(null));
run.listen(forgetReplay);
status.listen(({ paused, history }) => {
  if (!paused || !history || history.first > (replayedFrom.value ?? Infinity)) {
    forgetReplay();
  }
});
