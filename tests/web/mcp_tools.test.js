// What each tool gives, and how it tells an agent to correct a call.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { AjvJsonSchemaValidator } from "@modelcontextprotocol/client/validators/ajv";

import { connect, makeProject } from "./mcp/agent.js";
import { decode } from "./mcp/picture.js";

const SCRIPT = `
local Health = Component.define("game.health", {
    hp = Field.i32(10, { min = 0, max = 100, description = "Hit points." }),
    born = Field.u8(3, { readonly = true }),
    label = Field.string("none"),
    mood = Field.enum({ "calm", "angry" }, "calm"),
    slots = Field.i8(0, { count = 3 }),
    friend = GameObject,
    body = Field.component(Shape),
    bag = Field.table({}),
})
function Health:FixedUpdate()
    assert(self.hp > 0, "no hit points")
    if self.mood == "angry" then print("grr", Time.tick) end
end
Component.define("game.follows", { distance = 1 }, { relationship = true })
`;

async function start(context) {
  const agent = await connect(makeProject(context, { "scripts/health.luau": SCRIPT }));
  await agent.call("object_create", { name: "hero", components: { health: {}, Shape: {} } });
  agent.set = (values) => agent.call("component_set", { object: "hero", type: "health", values });
  agent.refuseSet = (values, pattern) =>
    agent.refused("component_set", { object: "hero", type: "health", values }, pattern);
  return agent;
}

const creations = (count, describe) =>
  Array.from({ length: count }, (_, i) => ({ tool: "object_create", arguments: describe(i) }));

test("every tool has a description, hints and a schema that compiles", async (context) => {
  const { tools } = await (await start(context)).client.listTools();
  for (const tool of tools) {
    assert.ok(tool.title && tool.description, tool.name);
    assert.equal(tool.annotations.openWorldHint, false);
    assert.ok(!(tool.annotations.readOnlyHint && tool.annotations.destructiveHint), tool.name);
    const { properties, required = [] } = tool.inputSchema;
    assert.ok(
      required.every((name) => properties[name]),
      tool.name,
    );
    const validate = new AjvJsonSchemaValidator().getValidator(tool.inputSchema);
    assert.equal(validate({}).valid, required.length === 0, tool.name);
  }
});

test("the manual and the tools name only tools that exist, and the manual all", async (context) => {
  const { client } = await start(context);
  const { tools } = await client.listTools();
  const names = tools.map((tool) => tool.name).sort();
  const families = [...new Set(names.map((name) => name.split("_")[0]))].join("|");
  const named = (text) => [...new Set(text.match(new RegExp(`\\b(${families})_\\w+`, "g")))].sort();
  const manual = readFileSync(join(process.env.SOURCE_ROOT, "docs/mcp.md"), "utf8");
  assert.deepEqual(named(manual), names);
  assert.deepEqual(named(JSON.stringify(tools) + client.getInstructions()), names);
});

test("a type's JSON Schema takes its values, and no wrong ones", async (context) => {
  const agent = await start(context);
  await agent.call("component_add", { object: "hero", type: "ParticleEmitter" });
  const { types } = await agent.call("component_types");
  const { components } = await agent.call("object_get", { object: "hero" });
  const fits = (name, values) =>
    new AjvJsonSchemaValidator().getValidator(types.find((type) => type.name === name).schema)(
      values,
    ).valid;
  assert.equal(Object.keys(components).length, 4);
  for (const [name, { $id, ...values }] of Object.entries(components)) {
    assert.ok($id && fits(name, values), name);
  }
  for (const wrong of [
    { hp: 101 },
    { mood: "sad" },
    { slots: [1] },
    { slots: [0, 0, 128] },
    { x: 1 },
  ]) {
    assert.ok(!fits("game.health", wrong), JSON.stringify(wrong));
  }
  const [hp] = types.find((type) => type.name === "game.health").fields;
  assert.deepEqual(hp, {
    name: "hp",
    kind: "i32",
    min: 0,
    max: 100,
    default: 10,
    description: "Hit points.",
  });
});

test("an error says how to correct the call", async (context) => {
  const agent = await start(context);
  await agent.refused(
    "object_get",
    {},
    /"object" is missing; object_get takes object \(required\)/,
  );
  await agent.refused("object_get", { objet: "hero" }, /did you mean "object"/);
  await agent.refused("object_get", { object: "heor" }, /did you mean "hero"/);
  await agent.refused(
    "play_step",
    { ticks: 0 },
    /"ticks" must be an integer, at least 1, at most 36000/,
  );
  await agent.refused("component_add", { object: "hero", type: "Shap" }, /did you mean "Shape"/);
  await agent.refused("component_add", { object: "hero", type: "Transform" }, /component_set/);
  await agent.refused("component_add", { object: "hero", type: "follows" }, /needs a "target"/);
  await agent.refused("component_remove", { object: "hero", type: "Transform" }, /Shape/);
  await agent.refused(
    "component_remove",
    { object: "hero", type: "ParticleEmitter" },
    /component_add/,
  );
  await agent.refused("history_seek", { tick: 1 }, /play_step/);
  await agent.refused("edit_redo", {}, /0 steps to redo/);
  await agent.refused("input_send", { buttons: { jump: true } }, /settings_write/);
  await agent.refuseSet({ health: 1 }, /it has hp, born, label/);
  await agent.refuseSet({ born: 1 }, /read-only/);
  await agent.refuseSet({ slots: [1] }, /array of 3/);
  await agent.refuseSet({ "slots[3]": 1 }, /slots/);
  await agent.refused(
    "component_set",
    { object: "hero", type: "Shape", values: { size: { z: 1 } } },
    /letters of xy$/,
  );
  assert.equal((await agent.call("input_send", { keys: { Q: true } })).unbound_key, "Q");
  await agent.refused("input_send", { keys: { Q: true }, ticks: 1 }, /no button or axis has/);
  await agent.refused("object_create", { components: '{"Shape": {}}' }, /JSON inside a string/);
  for (const [values, advice] of [
    [{ "position.x": 1 }, /"position": {"x": 1}/],
    [{ "position[0]": 1 }, /"position": {"x": 1}/],
    [{ rotation: [0, 0, 45] }, /"degrees"/],
  ]) {
    await agent.refused("component_set", { object: "hero", type: "Transform", values }, advice);
  }
  await agent.refuseSet({ mood: "angy" }, /angry/);
  const { field, reason } = await agent.refuseSet({ label: "lost", hp: 140 }, /game\.health\.hp/);
  assert.deepEqual([field, reason], ["hp", "140 is above the maximum, 100"]);
  assert.equal((await agent.values("hero", "game.health")).label, "none");

  await agent.call("play_step", { ticks: "5" });
  await agent.refused("history_seek", { tick: 6 }, /holds ticks 0 to 5/);
  await agent.refused("scene_save", {}, /play_stop first$/);
  await agent.refused("history_diff", { from: 0, object: "heor" }, /did you mean "hero"/);
  assert.equal((await agent.call("history_diff", { from: 1, object: "hero" })).total, 0);
});

test("an agent is told that edits made in play do not last", async (context) => {
  const agent = await start(context);
  assert.equal((await agent.set({ hp: 1 })).note, undefined);
  await agent.call("play_start");
  assert.match((await agent.call("object_create", { name: "wall" })).note, /until play_stop/);
  assert.equal((await agent.set({ hp: 2 })).note, undefined);
  await agent.refused("scene_save", {}, /drops the edits made in play/);
  assert.equal((await agent.call("play_stop")).edits_dropped, 2);
  assert.equal((await agent.call("play_stop")).edits_dropped, undefined);
  assert.deepEqual(await agent.names(), ["hero"]);
});

test("a step that takes too long gives up, says how far it got, and lets go", async (context) => {
  const agent = await connect(
    makeProject(context, {
      "instar.json": '{"input": {"buttons": ["fire"]}}',
      "scripts/a.luau": `System.define({ name = "a", run = function() print(Input.held("fire")) end })`,
    }),
  );
  const hurried = { ticks: 500, max_seconds: 0 };
  assert.ok((await agent.refused("play_step", hurried, /after 1 of the 500 ticks/)).timed_out);
  const held = await agent.refused("input_send", { ...hurried, buttons: { fire: true } }, /499/);
  const { tick, log } = await agent.call("play_step");
  assert.deepEqual([held.log, log, tick], [["true"], ["false"], 3]);
});

test("a new object and a copy take a position, and are found by type", async (context) => {
  const agent = await start(context);
  await agent.call("object_create", { name: "spot", position: [1, 2] });
  await agent.call("object_duplicate", { object: "hero", name: "twin", position: [3, 4, 5] });
  const places = async (type) =>
    (await agent.call("object_find", { type })).objects.map((each) => `${each.world_position}`);
  assert.deepEqual(await places("Transform"), ["0,0,0", "3,4,5", "1,2,0"]);
  assert.deepEqual(await places("health"), ["0,0,0", "3,4,5"]);
});

test("a colour may be short hexadecimal, and one in bytes gets a warning", async (context) => {
  const agent = await start(context);
  const paint = (color) =>
    agent.call("component_set", { object: "hero", type: "Shape", values: { color } });
  assert.deepEqual(await paint("#f03"), { values: { color: [1, 0, 0.2, 1] } });
  assert.deepEqual(await paint([2, 0, 0]), { values: { color: [2, 0, 0, 1] } });
  assert.match((await paint([255, 128, 0])).log[0], /from 0 to 1/);
});

test("a sequence may be one value, and its colours hexadecimal", async (context) => {
  const agent = await start(context);
  const emitter = { object: "hero", type: "ParticleEmitter" };
  await agent.call("component_add", emitter);
  const fade = ["#f00", "#0000ff00"].map((value, time) => ({ time, value }));
  for (const [field, given, expected] of [
    ["size", 0.25, "0.25 0.25"],
    ["color", "#0f0", "0,1,0 0,1,0"],
    ["color", [1, 0.5, 0], "1,0.5,0 1,0.5,0"],
    ["color", fade, "1,0,0 0,0,1,0"],
    ["color", { keypoints: fade }, "1,0,0 0,0,1,0"],
  ]) {
    const { values } = await agent.call("component_set", { ...emitter, values: { [field]: given } });
    assert.equal(values[field].keypoints.map((each) => each.value).join(" "), expected);
  }
  await agent.refused("component_set", { ...emitter, values: { size: "#f00" } }, /is a number/);
});

test("an object is named by id, name or path, and never guessed", async (context) => {
  const agent = await start(context);
  const held = await agent.call("object_create", { name: "gun", parent: "hero" });
  const loose = await agent.call("object_create", { name: "gun" });
  const slashed = await agent.call("object_create", { name: "a/b" });
  await agent.refused(
    "object_delete",
    { object: "gun" },
    new RegExp(`2 objects.*${held.id} \\(/hero/gun\\)`),
  );
  const expected = {
    "hero/gun": held,
    "/hero/gun": held,
    "/gun": loose,
    "a/b": slashed,
    [held.id.toUpperCase()]: held,
  };
  for (const [object, { id }] of Object.entries(expected)) {
    assert.equal((await agent.call("object_get", { object })).id, id, object);
  }
  await agent.refused("object_get", { object: "villain/gun" }, /no object/);
  await agent.call("object_delete", { object: held.id });
  assert.ok((await agent.refused("object_get", { object: held.id }, /destroyed/)).gone);
});

test("values come in the forms that models type, and what was read can be written", async (context) => {
  const agent = await start(context);
  const hero = await agent.call("object_get", { object: "hero" });
  const bag = { gold: 3, home: { $vec3: [1, 2, 3] }, '<"é\n>': ["x"] };
  const { values } = await agent.set({ "slots[1]": 7, friend: "hero", body: "hero", bag });
  assert.deepEqual(values, {
    slots: [0, 7, 0],
    friend: hero.id,
    body: hero.components.Shape.$id,
    bag,
  });
  assert.equal((await agent.call("object_get", { object: "hero" })).names[hero.id], "hero");

  const turn = { rotation: { degrees: 180 }, position: [1, 2] };
  const turned = await agent.call("component_set", {
    object: "hero",
    type: "transform",
    values: turn,
  });
  assert.deepEqual([turned.values.rotation[2], turned.values.position], [1, [1, 2, 0]]);
  const move = (position) =>
    agent.call("component_set", { object: "hero", type: "Transform", values: { position } });
  assert.deepEqual((await move({ z: 4 })).values.position, [1, 2, 4]);
  assert.deepEqual((await move([5, 6])).values.position, [5, 6, 4]);
  await move([1, 2, 0]);
  await agent.call("component_set", {
    object: "hero",
    type: "Shape",
    values: hero.components.Shape,
  });

  await agent.call("object_create", { name: "hat", parent: "hero" });
  await agent.call("object_set", {
    object: "hat",
    name: "cap",
    active: false,
    world_position: [1, 5],
  });
  const cap = await agent.call("object_get", { object: "cap" });
  assert.deepEqual([cap.inactive, cap.world_position.map(Math.round)], [true, [1, 5, 0]]);
});

test("edges are told apart by their targets", async (context) => {
  const agent = await start(context);
  await agent.call("object_duplicate", { object: "hero", name: "twin" });
  const follows = [{ target: "hero", distance: 2 }, { target: "twin" }];
  await agent.call("object_create", { name: "dog", components: { follows } });
  const edge = { object: "dog", type: "follows" };
  await agent.refused("component_set", { ...edge, values: { distance: 5 } }, /several/);
  await agent.call("component_set", { ...edge, target: "twin", values: { distance: 5 } });
  await agent.refused(
    "component_set",
    { ...edge, target: "twin", values: { target: "hero" } },
    /cannot change/,
  );
  assert.deepEqual(
    (await agent.values("dog", "game.follows")).map((each) => each.distance),
    [2, 5],
  );
  await agent.call("component_remove", { ...edge, target: "hero" });
  assert.deepEqual(
    (await agent.values("dog", "game.follows")).map((each) => each.distance),
    [5],
  );
});

test("a batch is all or nothing, and calls with one merge key are one step", async (context) => {
  const agent = await start(context);
  const replace = [
    { tool: "object_delete", arguments: { object: "hero" } },
    { tool: "object_create", arguments: { name: "hero", components: { health: { hp: 1 } } } },
    { tool: "component_remove", arguments: { object: "hero", type: "health" } },
    { tool: "component_add", arguments: { object: "hero", type: "health", values: { hp: 2 } } },
  ];
  await agent.refused(
    "edit_batch",
    { edits: [...replace, { tool: "play_step", arguments: {} }] },
    /edits\[4\].*object_create/,
  );
  assert.equal((await agent.values("hero", "game.health")).hp, 10);
  await agent.call("edit_batch", { edits: replace });
  for (const hp of [3, 4]) {
    await agent.call("component_set", {
      object: "hero",
      type: "health",
      values: { hp },
      merge: "drag",
    });
  }
  for (const hp of [2, 10]) {
    await agent.call("edit_undo");
    assert.equal((await agent.values("hero", "game.health")).hp, hp);
  }
});

test("a long batch follows the names that it makes, changes and deletes", async (context) => {
  const agent = await start(context);
  const edit = (tool, args) => ({ tool, arguments: args });
  const renames = Array.from({ length: 20 }, (_, i) =>
    edit("object_set", i % 2 ? { object: "zero", name: "hero" } : { object: "hero", name: "zero" }),
  );
  const edits = [
    ...renames,
    edit("object_create", { name: "hat", parent: "hero" }),
    edit("object_duplicate", { object: "hero", name: "twin" }),
    edit("object_delete", { object: "hero/hat" }),
    edit("object_set", { object: "hat", name: "cap" }),
  ];
  await agent.refused(
    "edit_batch",
    { edits: [...edits, edit("object_delete", { object: "zero" })] },
    /edits\[24\].*no object/,
  );
  await agent.call("edit_batch", { edits });
  assert.deepEqual(await agent.names(), ["hero", "twin", "cap"]);
});

test("long results come in pages that hold everything once", async (context) => {
  const agent = await start(context);
  const edits = creations(1000, (i) => ({
    name: `rock ${i}`,
    parent: i % 10 ? `rock ${i - 1}` : null,
    components: { Transform: { position: [1, i % 10 ? 0 : i] } },
  }));
  assert.ok((await agent.call("edit_batch", { edits })).results_left_out > 0);
  const pages = await agent.pages("scene_hierarchy", {});
  assert.ok(pages.every((page) => page.total === 1001 && JSON.stringify(page).length < 26000));
  const listed = pages.flatMap((page) => page.objects).slice(1);
  assert.deepEqual(
    listed.map((each) => [each.name, each.depth]),
    edits.map((_, i) => [`rock ${i}`, i % 10]),
  );
  assert.equal((await agent.call("scene_hierarchy", { depth: 1 })).total, 101);
  assert.equal((await agent.call("scene_hierarchy", { root: "rock 15", depth: 2 })).total, 2);
  assert.equal((await agent.pages("object_find", { name: "ROCK 99", limit: 4 })).length, 3);
  const near = await agent.call("object_find", { near: [2.1, 20], radius: 1 });
  assert.deepEqual(
    near.objects.map((each) => each.path),
    ["rock 20/rock 21", "rock 20/rock 21/rock 22"],
  );
  await agent.refused("scene_hierarchy", { cursor: "next" }, /next_cursor/);

  const label = "€".repeat(30000);
  assert.deepEqual((await agent.set({ label })).values.label, { $omitted: 90002 });
  const { components } = await agent.call("object_get", {
    object: "hero",
    types: ["health"],
    whole: true,
  });
  assert.deepEqual(Object.keys(components), ["game.health"]);
  assert.equal(components["game.health"].label, label);
});

test("a step shows its first errors among many prints, and the log has the rest", async (context) => {
  const agent = await start(context);
  await agent.set({ mood: "angry" });
  const { last } = await agent.call("log_read");
  const noisy = await agent.call("play_step", { ticks: 250 });
  assert.deepEqual([noisy.log.length, noisy.log_left_out], [12, 238]);
  const entries = (await agent.pages("log_read", { after: last, search: "grr" })).flatMap(
    (page) => page.entries,
  );
  assert.deepEqual(
    entries.map((entry) => entry.text),
    Array.from({ length: 250 }, (_, i) => `grr\t${i + 1}`),
  );
  assert.equal((await agent.call("log_read", { limit: 2 })).entries[0].text, "grr\t249");

  await agent.call("profile_read");
  await agent.call("object_create", { name: "ghost", components: { health: { hp: 0 } } });
  assert.match(
    (await agent.call("play_step", { ticks: 50 })).log.join("\n"),
    /error: .*no hit points/,
  );
  const errors = (await agent.call("log_read", { level: "error" })).entries;
  assert.deepEqual(
    errors.map((entry) => entry.topic),
    ["script_error"],
  );
  const { rows, frames } = await agent.call("profile_read");
  assert.ok(
    frames === 50 && rows.some((row) => row.name === "game.health" && row.kind === "class"),
  );
});

test("a picture has y upwards, turns boxes, sorts by z and shows particles", async (context) => {
  const agent = await start(context);
  const add = (Transform, Shape, more = {}) =>
    agent.call("object_create", { components: { Transform, Shape }, ...more });
  await add(
    { position: [0, 3, 1], rotation: { degrees: 45 } },
    { kind: "box", size: [3, 0.5], color: "#ff0000" },
  );
  await add({ position: [0, 3, 0] }, { size: [2, 2], color: "#00ff00" });
  await add({ position: [3, 0] }, {}, { active: false });
  await add({ position: [1e30, 0], scale: [1e20, 1e20, 1] }, {});
  const blue = [0, 1].map((time) => ({ time, value: [0, 0, 1] }));
  const ParticleEmitter = { speed: 0, rate: 60, color: blue };
  await agent.call("object_create", {
    components: { Transform: { position: [-3, 0] }, ParticleEmitter },
  });
  await agent.call("play_step", { ticks: 5 });

  const capture = await agent.call("viewport_capture", {
    object: "hero",
    span: 10,
    width: 200,
    height: 200,
  });
  assert.deepEqual(
    [capture.shapes_in_view, capture.shapes_out_of_view, capture.objects[0].pixel],
    [3, 1, [100, 100]],
  );
  const picture = decode(capture.png);
  const at = (x, y) => picture.at(100 + 20 * x, 100 - 20 * y);
  assert.deepEqual(
    [at(0, 0), at(0, 3), at(1, 4), at(-0.5, 3.5), at(-3, 0)],
    [
      [255, 255, 255],
      [255, 0, 0],
      [255, 0, 0],
      [0, 255, 0],
      [0, 0, 255],
    ],
  );
  assert.deepEqual([at(3.25, 0.25), at(0.45, 0.45)], [at(3.25, 3.25), at(3.25, 3.25)]);
  assert.equal((await agent.call("viewport_capture")).shapes_in_view, 4);
});
