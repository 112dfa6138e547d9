// `instar serve` and `instar join` on loopback, each with its inspector.
import assert from "node:assert/strict";
import { eventually, Game } from "../inspector/game.js";

export class Session {
  /**
   * @param {import("node:test").TestContext} test
   * @param {string} project
   */
  static async serve(test, project) {
    const server = await Game.open(test, { project, command: ["serve", "--port", "0"] });
    const address = await eventually(() => /listening on (\S+)/.exec(server.printed)[1]);
    return Object.assign(new Session(), { test, project, server, address });
  }

  /** @param {number} player the number that it has to get */
  async join(player) {
    const command = ["join", "--connect", this.address];
    const game = await Game.open(this.test, { project: this.project, command });
    await eventually(() => assert.match(game.printed, new RegExp(`as player ${player}`)));
    return game;
  }
}
