// Keeps asking the game for what one panel shows, with one request under way at most. The game
// sets the pace: the more an answer cost it, the longer it asks the page to rest.
import { isRunning, link } from "../state.js";
import { Refusal, Unreachable, post, resultOf } from "./connection.js";

const STILL_MILLISECONDS = 400; // while no time passes in the game, only other clients change it
const HASTE = 8; // how much shorter the rest is when the user is waiting

/** @type {Feed[]} */
const feeds = [];

/**
 * @typedef {object} FeedSource
 * @property {number} every milliseconds, while the game runs
 * @property {(feed: Feed) => Promise<void>} update
 * @property {boolean} [probes] goes on while the game does not answer
 */

export class Feed {
  #rest = 0;
  #restBefore = 0;
  #isWanted = false;
  #wake = () => {};

  /** @param {FeedSource} source */
  constructor(source) {
    this.source = source;
    feeds.push(this);
    queueMicrotask(() => this.#run());
  }

  /** Asks again soon, since what the panel shows has changed. */
  refresh() {
    this.#isWanted = true;
    this.#wake();
  }

  /**
   * @param {string} path
   * @param {object} given
   */
  async post(path, given) {
    const reply = await post(path, given);
    this.#rest += reply.rest;
    return reply;
  }

  /**
   * @param {string} tool
   * @param {object} [given]
   */
  async ask(tool, given = {}) {
    return resultOf(await this.post(`api/tools/${tool}`, given));
  }

  async #run() {
    for (;;) {
      const began = performance.now();
      this.#isWanted = false;
      [this.#restBefore, this.#rest] = [this.#rest, 0];
      if (this.source.probes || (link.value === "open" && !document.hidden)) {
        await this.source.update(this).catch(reportFailure);
      }
      const isLive = isRunning() && link.value === "open";
      // One slow answer says more about the machine than about the question.
      const rest = Math.min(this.#rest, this.#restBefore);
      await this.#sleep(began + Math.max(this.source.every, isLive ? 0 : STILL_MILLISECONDS, rest));
      await this.#sleep(began + rest / HASTE, true);
    }
  }

  /** @param {number} until */
  async #sleep(until, isDeep = false) {
    const milliseconds = until - performance.now();
    if (milliseconds > 0 && (isDeep || !this.#isWanted)) {
      await new Promise((resolve) => {
        setTimeout(resolve, milliseconds);
        this.#wake = isDeep ? () => {} : () => resolve(null);
      });
    }
  }
}

/** @param {unknown} error */
function reportFailure(error) {
  if (error instanceof Refusal && !(error instanceof Unreachable)) {
    console.warn(error.message);
  } else if (!(error instanceof Refusal)) {
    reportError(error);
  }
}

export const refreshAll = () => feeds.forEach((feed) => feed.refresh());

link.listen((state) => (state === "open" || state === "connecting") && refreshAll());
document.addEventListener("visibilitychange", refreshAll);
