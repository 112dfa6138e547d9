// An agent makes a game through tools alone, over each transport and in each revision.
import assert from "node:assert/strict";
import { test } from "node:test";

import { HANDSHAKE, STATELESS, connect, makeProject, transports } from "./mcp/agent.js";
import { decode } from "./mcp/picture.js";

const SETTINGS = JSON.stringify({
  input: { axes: { moveX: { negative: ["A"], positive: ["D"] } } },
});

const SCRIPT = `
local Coin = Component.define("game.coin", { worth = Field.i32(1, { min = 1, max = 10 }) })
local Player = Component.define("game.player", {
    speed = Field.f64(6, { description = "Units a second." }),
    score = 0,
    goal = GameObject,
}, { requires = { Shape } })

function Player:FixedUpdate(dt)
    local transform = self.gameObject:get(Transform)
    transform.position += vector.create(Input.axis("moveX") * self.speed * dt, 0, 0)
    for object, coin, place in World.query(Coin, Transform) do
        if vector.magnitude(place.position - transform.position) < 0.25 then
            self.score += coin.worth
            print("collected " .. object.name)
            object:destroy()
        end
    end
end
`;

const create = (name, components) => ({ tool: "object_create", arguments: { name, components } });
const coin = (name, x, worth) =>
  create(name, { Transform: { position: [x, 0] }, Shape: { color: "#ffff00" }, coin: { worth } });

function assertNear(actual, expected) {
  assert.ok(Math.abs(actual - expected) < 1e-3, `${actual} is not near ${expected}`);
}

async function build(agent) {
  const guide = await agent.call("script_api");
  assert.match(guide.text, /Component\.define/);
  await agent.call("settings_write", { source: SETTINGS });
  await agent.refused("script_write", { path: "game", source: "\nlocal = 1" }, /game\.luau:2/);
  await agent.call("script_write", { path: "game", source: SCRIPT });

  const { types } = await agent.call("component_types", { types: ["game.coin"] });
  assert.deepEqual(types[0].schema.properties.worth, { type: "integer", minimum: 1, maximum: 10 });

  const edits = [
    coin("near", 2, 1),
    coin("far", 5, 5),
    create("player", { "game.player": { goal: "far" }, Shape: { kind: "box", color: [0, 0, 1] } }),
  ];
  const { results } = await agent.call("edit_batch", { edits, label: "build the level" });
  await agent.call("scene_save");
  return results.map((made) => made.id);
}

async function play(agent) {
  const played = await agent.call("input_send", { axes: { moveX: 1 }, ticks: 60 });
  assert.deepEqual(played.log, ["collected near", "collected far"]);
  const { score, goal } = await agent.values("player", "game.player");
  assert.deepEqual([score, goal], [6, null]);
  assertNear((await agent.values("player", "Transform")).position[0], 6);
  return played.tick - 60;
}

async function rewind(agent, start, far) {
  await agent.call("history_seek", { tick: start + 30 });
  assert.deepEqual(await agent.names(), ["far", "player"]);
  assert.equal((await agent.values("player", "game.player")).goal, far);

  const { changes } = await agent.call("history_diff", { from: start + 1, type: "game.player" });
  assert.deepEqual(
    changes.map((change) => [change.name, change.field, change.from, change.to]),
    [["player", "score", "0", "1"]],
  );

  const capture = await agent.call("viewport_capture", { center: [0, 0], span: 16 });
  const picture = decode(capture.png);
  assert.deepEqual(picture.at(320 + 3 * 40, 240), [0, 0, 255]);
  assert.deepEqual(picture.at(320 + 5 * 40, 240), [255, 255, 0]);
}

async function replaySlower(agent, start) {
  await agent.call("script_write", {
    path: "game",
    old: "self.speed * dt",
    new: "self.speed * dt / 2",
  });
  const paths = await agent.call("history_replay", { from: start, object: "player", points: 3 });
  [0, 3, 6].forEach((x, i) => assertNear(paths.old_path[i][0], x));
  [0, 1.5, 3].forEach((x, i) => assertNear(paths.new_path[i][0], x));
  assert.equal((await agent.values("player", "game.player")).score, 1);

  await agent.call("history_seek", { back: 30 });
  await agent.call("component_set", { object: "player", type: "player", values: { speed: 18 } });
  const tuned = await agent.call("history_replay", { object: "player", points: 2 });
  [1.5, 3].forEach((x, i) => assertNear(tuned.old_path[i][0], x));
  [1.5, 6].forEach((x, i) => assertNear(tuned.new_path[i][0], x));
}

async function tuneAndUndo(agent, ids) {
  await agent.call("component_set", { object: "player", type: "player", values: { speed: 9 } });
  await agent.call("play_keep", { object: "player", type: "player", fields: ["speed"] });
  const { mode, kept } = await agent.call("play_stop");
  assert.deepEqual([mode, kept], ["edit", 1]);
  const { speed, score } = await agent.values("player", "game.player");
  assert.deepEqual([speed, score], [9, 0]);

  await agent.call("object_delete", { object: "far" });
  assert.equal((await agent.values("player", "game.player")).goal, null);
  await agent.call("edit_undo", { steps: 2 });
  const restored = await agent.values("player", "game.player");
  assert.deepEqual([restored.speed, restored.goal], [6, ids[1]]);

  assert.deepEqual((await agent.call("edit_undo")).undone, ["build the level"]);
  assert.deepEqual(await agent.names(), []);
  await agent.call("edit_redo");
  const { objects } = await agent.call("scene_hierarchy");
  assert.deepEqual(
    objects.map((object) => object.id),
    ids,
  );
}

for (const [name, transport] of Object.entries(transports)) {
  for (const revision of [HANDSHAKE, STATELESS]) {
    test(`a game is built, played, rewound and undone over ${name} in ${revision}`, async (context) => {
      const project = makeProject(context);
      const agent = await connect(project, transport, revision);
      assert.match(agent.client.getInstructions(), /edit mode/);
      assert.ok((await agent.client.listTools()).tools.some((tool) => tool.name === "edit_batch"));
      assert.equal((await agent.call("editor_status")).mode, name === "stdio" ? "edit" : "play");
      await agent.call("play_stop");

      const ids = await build(agent);
      assert.equal(project.read("scripts/game.luau"), SCRIPT);
      const saved = JSON.parse(project.read("scenes/main.scene.json"));
      assert.deepEqual(
        saved.objects.map((object) => object.id),
        ids,
      );

      const start = await play(agent);
      await rewind(agent, start, ids[1]);
      await replaySlower(agent, start);
      await tuneAndUndo(agent, ids);
      await assert.rejects(agent.call("object_gte"), { code: -32602, message: /object_get/ });
    });
  }
}
