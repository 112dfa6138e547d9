// Whatever is done to a live server, through its inspector or its files, its clients follow.
import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { becomes, eventually } from "./inspector/game.js";
import { Session } from "./net/session.js";

const project = fileURLToPath(new URL("net/project", import.meta.url));

/**
 * Each object but "secret", which is not sent, in order and with its values.
 * @param {import("./inspector/game.js").Game} game
 */
async function worldOf(game) {
  const { objects } = await game.call("scene_hierarchy");
  const sent = objects.filter(({ name }) => name !== "secret");
  const details = await Promise.all(sent.map(({ id }) => game.call("object_get", { object: id })));
  return details.map(({ id, path, active, components }) => ({ id, path, active, components }));
}

/** @param {import("node:test").TestContext} t */
async function start(t) {
  const session = await Session.serve(t, project);
  const { server } = session;
  const clients = [await session.join(1)];
  await becomes(() => server.field("cart 1", "Networked", "owner"), 1);
  const allAgree = () =>
    eventually(async () => {
      const wanted = await worldOf(server);
      for (const client of clients) {
        assert.deepEqual(await worldOf(client), wanted);
        assert.doesNotMatch(client.log, /error|warning/);
      }
    });
  /** @type {(tool: string, given?: object) => Promise<void>} */
  const follow = async (tool, given) => {
    await server.call(tool, given);
    await allAgree();
  };
  await allAgree();
  return { session, server, clients, allAgree, follow };
}

test("edits, their undoing, a rewind and a stop all reach the clients", async (t) => {
  const { session, server, clients, allAgree, follow } = await start(t);
  await server.play(5);
  const tick = await server.tick();
  await follow("component_set", { object: "cart 1", type: "cart", values: { load: 7 } });
  await follow("object_set_parent", { object: "cart 1", before: "depot" });
  await follow("object_duplicate", { object: "spare", name: "copy" });
  await follow("object_delete", { object: "rock" });
  await follow("edit_undo");
  clients.push(await session.join(2));
  await becomes(() => server.field("cart 2", "Networked", "owner"), 2);
  await allAgree();

  await follow("history_seek", { tick });
  assert.equal(await clients[0].field("cart 1", "cart", "load"), 0);
  await follow("play_start");
  await clients[1].call("input_send", { axes: { thrust: 1 } });
  await becomes(() => server.field("cart 2", "Transform", "position"), [5, 0, 0]);
  await allAgree();

  await follow("play_stop");
  await follow("play_start");
  await becomes(() => clients[0].field("cart 2", "Transform", "position"), [5, 0, 0]);
});

test("a saved script, a saved prefab and a switch of scene reach them too", async (t) => {
  const { server, clients, allAgree } = await start(t);
  const script = server.read("scripts/game.luau");
  server.write("scripts/game.luau", script.replace("Field.i32(0,", 'Field.string("hay",'));
  await becomes(() => clients[0].field("cart 1", "cart", "load"), "hay");
  const prefab = server.read("prefabs/cart.prefab.json");
  server.write("prefabs/cart.prefab.json", prefab.replace('"wheel"', '"runner"'));
  await eventually(() => clients[0].call("object_get", { object: "cart 1/runner" }));
  await allAgree();

  await eventually(async () => {
    await clients[0].call("input_send", { buttons: { leave: false } });
    await clients[0].call("input_send", { buttons: { leave: true } });
    await server.call("object_get", { object: "bat" });
  });
  await allAgree();
  assert.deepEqual((await clients[0].call("object_find", { name: "secret" })).objects, []);
});
