// Two people play the arena, each in a browser on a joined client.
import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { becomes, eventually } from "./inspector/game.js";
import { Inspector } from "./inspector/page.js";
import { Session } from "./net/session.js";

const project = path.join(process.env.SOURCE_ROOT, "examples/arena");

test("each keyboard steers its own ship, and all three worlds show it", async (t) => {
  const session = await Session.serve(t, project);
  const { server } = session;
  // Small waves, since three games and a browser share the machine.
  const values = { waiting: 0, firstSize: 30, growth: 0 };
  await server.call("component_set", { object: "game", type: "arena.waves", values });
  const games = [await session.join(1), await session.join(2)];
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
