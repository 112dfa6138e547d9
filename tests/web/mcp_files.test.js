// The tools that read and write a project's files.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { connect, eventually, makeProject } from "./mcp/agent.js";

const scene = (...objects) => JSON.stringify({ format: "instar-scene", version: 1, objects });
const COUNTER = 'Component.define("counter", {\n    total = 1,\n    step = 2,\n})\n';

test("a script is written only if it loads, and its migration is reported", async (context) => {
  const project = makeProject(context, { "scripts/counter.lua": COUNTER.replaceAll("\n", "\r\n") });
  const agent = await connect(project);
  await agent.call("object_create", { name: "one", components: { counter: { total: 7 } } });
  await agent.refused(
    "script_write",
    { path: "counter", source: 'error("no")' },
    /nothing was written.*no/,
  );
  await agent.refused("script_write", { path: "counter", old: " = ", new: "" }, /more than once/);
  await agent.refused(
    "script_write",
    { path: "counter", old: "missing", new: "" },
    /not in the file/,
  );
  await agent.refused("script_write", { path: "counter", old: "step" }, /either "source"/);

  const change = { old: "1,\n    step = 2,", new: "1,\n    pace = 3," };
  const { path, migrations } = await agent.call("script_write", { path: "counter", ...change });
  assert.equal(path, "scripts/counter.lua");
  assert.deepEqual(
    migrations.map((each) => [each.type, each.instances, each.fields_added, each.fields_dropped]),
    [["counter", 1, 1, 1]],
  );
  assert.equal(
    project.read(path),
    COUNTER.replace(change.old, change.new).replaceAll("\n", "\r\n"),
  );
  const { total, pace } = await agent.values("one", "counter");
  assert.deepEqual([total, pace], [7, 3]);

  const long = "-- é line\n".repeat(6000);
  await agent.call("script_write", { path: "lib/long", source: long });
  assert.deepEqual((await agent.call("file_list")).scripts, [path, "scripts/lib/long.luau"]);
  const pages = await agent.pages("script_read", { path: "scripts/lib/long.luau" });
  assert.ok(pages.length === 3 && pages.every((page) => page.source.endsWith("\n")));
  assert.equal(pages.map((page) => page.source).join(""), long);
});

test("the guide's example plays, and the declarations know this game's types", async (context) => {
  const agent = await connect(makeProject(context));
  const [, source] = (await agent.call("script_api")).text.match(/```luau\n(.*?)```/s);
  await agent.refused(
    "settings_write",
    { source: '{"inptu": {}}' },
    /nothing was written.*"input"/,
  );
  await agent.refused("settings_write", { source: '{"scene": "../other.json"}' }, /project/);
  await agent.call("settings_write", { source: '// mine\n{"input": {"axes": ["moveX"]}}' });
  assert.match((await agent.call("settings_read")).source, /^\/\/ mine/);
  await agent.call("script_write", { path: "example", source });
  await agent.call("object_create", { name: "me", components: { player: {} } });
  await agent.call("play_step", { ticks: 1200 });
  for (const moveX of [1, -1, -1]) await agent.call("input_send", { axes: { moveX }, ticks: 90 });
  assert.ok((await agent.values("me", "game.player")).score >= 20);
  assert.deepEqual((await agent.call("log_read", { level: "warning" })).entries, []);
  const pages = await agent.pages("script_api", {});
  assert.match(pages[0].text, /declare World/);
  assert.match(pages.at(-1).text, /declare Quaternion/);
  assert.match((await agent.call("script_api", { search: "worth" })).text, /Added to the score/);
});

test("neither unsaved edits nor another file are lost unasked", async (context) => {
  const project = makeProject(context, { "scenes/levels/cave.scene.json": scene({ name: "bat" }) });
  const agent = await connect(project);
  assert.deepEqual((await agent.call("file_list")).scenes, ["levels/cave", "main"]);
  await agent.call("object_create", { name: "hero" });
  assert.ok((await agent.refused("scene_open", { scene: "levels/cave" }, /"discard"/)).unsaved);
  assert.ok((await agent.refused("scene_save", { as: "levels/cave" }, /"overwrite"/)).conflict);
  assert.equal((await agent.call("scene_save", { as: "copy" })).file, "scenes/copy.scene.json");
  await agent.call("scene_open", { scene: "scenes/levels/cave.scene.json" });
  assert.deepEqual(await agent.names(), ["bat"]);
  await agent.refused("scene_open", { scene: "fresh" }, /"create"/);
  assert.equal((await agent.call("scene_open", { scene: "fresh", create: true })).objects, 0);
  await agent.call("scene_open", { scene: "copy" });
  assert.deepEqual(await agent.names(), ["hero"]);
});

test("a prefab is made, instantiated, overridden, reverted and applied", async (context) => {
  const project = makeProject(context, { "scripts/counter.luau": COUNTER });
  const agent = await connect(project);
  await agent.call("object_create", { name: "model", components: { Shape: {}, counter: {} } });
  await agent.call("object_create", { name: "horn", parent: "model" });
  await agent.call("prefab_create", { object: "model", prefab: "foes/imp" });
  assert.ok(
    (await agent.refused("prefab_create", { object: "model", prefab: "foes/imp" }, /"overwrite"/))
      .conflict,
  );
  assert.deepEqual((await agent.call("file_list")).prefabs, ["foes/imp"]);
  assert.deepEqual(await agent.pages("file_list", { limit: 2 }), [
    { scripts: ["scripts/counter.luau"], scenes: ["main"], prefabs: [], total: 3, next_cursor: "2" },
    { scripts: [], scenes: [], prefabs: ["foes/imp"], total: 3 },
  ]);
  assert.deepEqual(await agent.call("file_list", { kind: "scenes" }), { scenes: ["main"], total: 1 });
  await agent.refused("prefab_instantiate", { prefab: "imp" }, /file_list/);

  const one = { object: "one", type: "counter" };
  const edits = [
    {
      tool: "prefab_instantiate",
      arguments: { prefab: "foes/imp", name: "one", position: [3, 4] },
    },
    {
      tool: "prefab_instantiate",
      arguments: { prefab: "prefabs/foes/imp.prefab.json", name: "two" },
    },
    { tool: "component_set", arguments: { ...one, values: { total: 5, step: 6 } } },
    { tool: "object_set", arguments: { object: "two/horn", name: "tail" } },
  ];
  await agent.call("edit_batch", { edits });
  const { prefab, world_position } = await agent.call("object_get", { object: "one" });
  assert.deepEqual([prefab.name, world_position], ["foes/imp", [3, 4, 0]]);
  assert.deepEqual(
    prefab.overrides.filter((each) => each.type === "counter").map((each) => each.field),
    ["total", "step"],
  );
  const { objects } = await agent.call("scene_hierarchy");
  assert.deepEqual(
    objects.filter((each) => each.prefab).map((each) => each.name),
    ["one", "two"],
  );

  await agent.call("prefab_revert", one);
  assert.equal((await agent.values("one", "counter")).total, 1);
  await agent.call("edit_undo");
  await agent.call("prefab_apply", { ...one, field: "total" });
  const { total, step } = await agent.values("two", "counter");
  assert.deepEqual([total, step], [5, 2]);
  assert.match(project.read("prefabs/foes/imp.prefab.json"), /"total": 5/);
});

test("a file that is saved meanwhile reloads, and a playing game goes on", async (context) => {
  const project = makeProject(context);
  const agent = await connect(project);
  project.write("scripts/counter.luau", COUNTER);
  await eventually(async () => (await agent.call("file_list")).scripts.length === 1);
  await agent.call("play_start");
  await eventually(async () => (await agent.call("editor_status")).tick > 5);
  assert.equal((await agent.call("play_pause")).paused, true);
});

test("no path and no link leads out of the project", async (context) => {
  const project = makeProject(context, { "scripts/counter.luau": COUNTER });
  const beside = {
    "secret.luau": "-- secret",
    "secret.scene.json": scene(),
    "secret.prefab.json": scene({}),
  };
  for (const [name, text] of Object.entries(beside))
    writeFileSync(join(project.outside, name), text);
  const link = (target, path) =>
    symlinkSync(join(project.outside, target), join(project.folder, path));
  link("", "scripts/out");
  link("", "scenes/out");
  link("", "prefabs");
  link("secret.luau", "scripts/link.luau");
  link("new.luau", "scripts/dangling.luau");
  link("new.scene.json", "scenes/dangling.scene.json");
  link("new.json", "instar.json");
  const agent = await connect(project);
  const refusal = /project|link|No such file/;

  for (const path of [
    "../secret.luau",
    join(project.outside, "secret.luau"),
    "out/secret",
    "link",
    "dangling",
  ]) {
    await agent.refused("script_read", { path }, refusal);
    await agent.refused("script_write", { path, source: "" }, refusal);
  }
  for (const name of [
    "../secret.scene.json",
    join(project.outside, "new"),
    "out/secret",
    "out/new",
    "dangling",
  ]) {
    await agent.refused("scene_open", { scene: name, create: true }, refusal);
    await agent.refused("scene_save", { as: name, overwrite: true }, refusal);
  }
  await agent.refused("prefab_instantiate", { prefab: "secret" }, /prefab/);
  await agent.call("object_create", { name: "model" });
  for (const prefab of ["secret", "new", "../../new"]) {
    await agent.refused("prefab_create", { object: "model", prefab, overwrite: true }, /prefab/);
  }
  await agent.refused("settings_write", { source: "{}" }, refusal);
  assert.deepEqual((await agent.call("file_list")).scenes, ["main"]);
  assert.deepEqual((await agent.call("file_list")).prefabs, []);

  assert.deepEqual(readdirSync(project.outside).sort(), ["game", ...Object.keys(beside)].sort());
  for (const [name, text] of Object.entries(beside)) {
    assert.equal(readFileSync(join(project.outside, name), "utf8"), text);
  }
});
