// Two people play the arena, each in a browser on a joined client.
import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { becomes, eventually, Game } from "./inspector/game.js";
import { Inspector } from "./inspector/page.js";

const project = path.join(process.env.SOURCE_ROOT, "examples/arena");

/** @param {import("node:test").TestContext} t */
async function serve(t) {
  const server = await Game.open(t, { project, command: ["serve", "--port", "0"] });
  const address = await eventually(() => /listening on (\S+)/.exec(server.printed)[1]);
  return { server, address };
}

/**
 * @param {import("node:test").TestContext} t
 * @param {string} address
 * @param {number} player
 */
async function join(t, address, player) {
  const game = await Game.open(t, { project, command: ["join", "--connect", address] });
  await eventually(() => assert.match(game.printed, new RegExp(`as player ${player}`)));
  return game;
}

test("each keyboard steers its own ship, and all three worlds show it", async (t) => {
  const { server, address } = await serve(t);
  const games = [await join(t, address, 1), await join(t, address, 2)];
  const pages = [];
  for (const game of games) {
    const inspector = await Inspector.open(t, game);
    await inspector.isInMode("Playing");
    pages.push(inspector.page);
  }

  await pages[0].keyboard.down("a");
  await pages[1].keyboard.down("d");
  await pages[1].keyboard.down("Space");
  for (const game of [server, ...games]) {
    await eventually(async () => {
      assert.ok((await game.field("ship", "Transform", "position"))[0] < -12);
      assert.ok((await game.field("ship 2", "Transform", "position"))[0] > 12);
      assert.match(JSON.stringify(await game.call("object_find", { name: "bullet" })), /"id"/);
    });
  }
  await games[1].stop();
  await becomes(() => server.field("ship 2", "Networked", "owner"), 0);
});
