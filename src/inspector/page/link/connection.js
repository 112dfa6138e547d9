// Requests to the game.
import { link } from "../state.js";
import { fromJson, toJson } from "./json.js";
import { takeSealedToken, token } from "./token.js";

const LONGEST_PAGE = 10000;

/**
 * @typedef {object} Failure
 * @property {string} error
 * @property {string} [reason] of a refused value
 * @property {boolean} [gone] no object has the id
 * @property {boolean} [conflict] the file is newer
 * @property {boolean} [unsaved] edits would be lost
 */

/** The game said no, or did not answer. */
export class Refusal extends Error {
  /** @param {Failure} answer */
  constructor(answer) {
    super(answer.error);
    this.answer = answer;
  }

  /** Why, without the place, for showing at the place. */
  get reason() {
    return this.answer.reason ?? this.message;
  }
}

/** The game did not answer. */
export class Unreachable extends Refusal {}

/**
 * @typedef {object} Reply
 * @property {ArrayBuffer} body
 * @property {number} rest how many milliseconds to wait before asking this again, to spare the game
 */

/**
 * @param {string} path
 * @param {object} given
 * @param {RequestInit} [options]
 * @returns {Promise<Reply>}
 */
export async function post(path, given, options) {
  const sent = token.value;
  const headers = { Authorization: `Bearer ${sent}`, "Content-Type": "application/json" };
  let response, body;
  try {
    response = await fetch(path, { method: "POST", headers, body: toJson(given), ...options });
    body = await response.arrayBuffer();
  } catch {
    link.set("lost");
    throw new Unreachable({ error: "The game is not running." });
  }
  if (response.status === 401) {
    const hasNewToken = sent !== token.value || takeSealedToken(response);
    link.set(hasNewToken ? "connecting" : "locked");
    throw new Unreachable({ error: "The game does not know this page's token." });
  }
  if (!response.ok) {
    throw new Refusal({ error: new TextDecoder().decode(body) });
  }
  return { body, rest: Number(response.headers.get("Instar-Rest")) };
}

/**
 * @param {Reply} reply of a tool
 * @returns {any}
 */
export function resultOf(reply) {
  const result = fromJson(new TextDecoder().decode(reply.body));
  if (result.error !== undefined) {
    throw new Refusal(result);
  }
  return result;
}

/**
 * Calls a tool that changes nothing.
 * @param {string} tool
 * @param {object} [given]
 */
export const ask = async (tool, given = {}) => resultOf(await post(`api/tools/${tool}`, given));

/**
 * Every page of a tool's list.
 * @param {string} tool
 * @param {string} list
 * @param {object} [given]
 * @returns {Promise<any[]>}
 */
export async function askAll(tool, list, given = {}) {
  const items = [];
  let cursor;
  do {
    const result = await ask(tool, { ...given, cursor, limit: LONGEST_PAGE });
    items.push(...(result[list] ?? []));
    cursor = result.next_cursor;
  } while (cursor !== undefined);
  return items;
}
