// Calls that change the game. They go one at a time, so they arrive in the order they were made.
import { toast } from "../ui/dialogs.js";
import { Refusal, ask } from "./connection.js";
import { refreshAll } from "./feed.js";

/** @type {Promise<unknown>} */
let latest = Promise.resolve();

/** @type {{ gesture?: string, given: object, result: Promise<any> } | null} */
let waiting = null;

/**
 * @param {string} tool
 * @param {object} [given]
 * @param {string} [gesture] a call that is still waiting gives way to the next of its gesture
 * @returns {Promise<any>}
 */
export function change(tool, given = {}, gesture) {
  if (gesture && waiting?.gesture === gesture) {
    waiting.given = given;
    return waiting.result;
  }
  const result = latest.then(() => {
    waiting = waiting === call ? null : waiting;
    return ask(tool, call.given);
  });
  /** @type {NonNullable<typeof waiting>} */
  const call = { gesture, given, result };
  waiting = call;
  // A key changes nothing that is shown until a tick reads it.
  const after = tool === "input_send" ? () => {} : refreshAll;
  latest = result.then(after, after);
  return result;
}

/**
 * Shows a refusal as a passing message.
 * @param {unknown} error
 */
export function complain(error) {
  if (!(error instanceof Refusal)) {
    throw error;
  }
  toast(error.message, "error");
}

/**
 * As `change`, but a refusal is shown and gives undefined.
 * @param {Parameters<typeof change>} call
 */
export const attempt = (...call) => change(...call).catch(complain);
