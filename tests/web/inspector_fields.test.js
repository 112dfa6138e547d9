import assert from "node:assert/strict";
import { test } from "node:test";
import { becomes, eventually } from "./inspector/game.js";
import { openEditing, openPlaying } from "./inspector/page.js";

const HERO = "00000000-0000-4000-8000-000000000001";

test("each kind of field has a control that writes it", async (t) => {
  const { game, inspector, page } = await openEditing(t, "chest");
  const holds = (name, value) => becomes(() => game.field("chest", "test.kinds", name), value);

  await inspector.enter("hp", "75");
  await holds("hp", 75);
  await inspector.labelled("alive").uncheck();
  await holds("alive", false);
  await inspector.labelled("mood").selectOption("angry");
  await holds("mood", "angry");
  await inspector.enter("label", "Grüße");
  await holds("label", "Grüße");
  await inspector.labelled("tint").fill("#00ff00");
  await holds("tint", [0, 1, 0, 1]);
  await inspector.enter("weights 1", "2,5");
  await holds("weights", [0, 2.5, 0]);
  assert.ok(await inspector.labelled("serial").isDisabled());
  assert.match(await inspector.field("hp").locator(".label").getAttribute("title"), /Hit points/);

  await inspector.enter("big", "18446744073709551615");
  await inspector.enter("rotation angle z", "180");
  await eventually(async () =>
    assert.equal((await game.field("chest", "Transform", "rotation"))[2], 1),
  );
  await page.reload();
  await becomes(() => inspector.labelled("big").inputValue(), "18446744073709551615");
  assert.equal(await inspector.labelled("rotation angle z").inputValue(), "180");

  await inspector.labelled("friend").click();
  await inspector.choose("hero");
  await holds("friend", HERO);
  await inspector.labelled("prey").click();
  await becomes(() => page.locator("dialog .label").allTextContents(), ["none", "hero"]);
  await inspector.choose("hero");
  await holds("prey", await game.field("hero", "test.walker", "$id"));
  await inspector.labelled("Select the prey").click();
  await inspector.field("speed").waitFor();
});

test("a drag is one undo step, and a refusal shows at its field", async (t) => {
  const { game, inspector, page } = await openEditing(t, "chest");
  const hp = () => game.field("chest", "test.kinds", "hp");
  const slider = inspector.labelled("hp slider");
  await inspector.drag(
    await inspector.pointIn(slider, 0.5, 0.5),
    await inspector.pointIn(slider, 1, 0.5),
  );
  await becomes(hp, 100);
  await inspector.labelled("Undo").click();
  await becomes(hp, 50);
  assert.equal((await game.call("editor_status")).undo, undefined);

  await inspector.enter("hp", "140");
  await inspector.field("hp").getByText("140 is above the maximum, 100").waitFor();
  assert.equal(await inspector.labelled("hp").inputValue(), "140");
  await inspector.enter("hp", "many");
  await inspector.field("hp").getByText("is not a number").waitFor();
  await page.keyboard.press("Escape");
  await becomes(() => inspector.field("hp").locator(".problem").textContent(), "");
  assert.equal(await inspector.labelled("hp").inputValue(), "50");
  assert.equal(await hp(), 50);
});

test("tables, gradients and curves are edited in place", async (t) => {
  const { game, inspector, page } = await openEditing(t, "chest");
  const bag = () => game.field("chest", "test.kinds", "bag");
  await inspector.enter("bag gold", "13");
  await inspector.labelled("Remove bag items [1]").click();
  await inspector.labelled("Add to bag").click();
  await inspector.choose("vec3");
  await inspector.enter("bag key y", "4");
  await inspector.enter("Key of bag key", "$home");
  await becomes(bag, { $$home: { $vec3: [0, 4, 0] }, gold: 13, items: ["lamp"] });

  await inspector.select("torch");
  const keypoints = async (name) => (await game.field("torch", "ParticleEmitter", name)).keypoints;
  await page.mouse.click(
    ...(await inspector.pointIn(inspector.labelled("color gradient"), 0.5, 0.3)),
  );
  await inspector.labelled("color value").fill("#ff0000");
  await becomes(async () => (await keypoints("color"))[1].value, [1, 0, 0]);
  assert.ok(Math.abs((await keypoints("color"))[1].time - 0.5) < 0.01);

  const curve = inspector.labelled("transparency curve");
  await inspector.drag(
    await inspector.pointIn(curve, 0.3, 0.5),
    await inspector.pointIn(curve, 0.5, 0.5),
  );
  await eventually(async () => {
    const { time, value } = (await keypoints("transparency"))[1];
    assert.ok(Math.abs(time - 0.5) < 0.02 && Math.abs(value - 0.5) < 0.03);
  });
  await page.keyboard.press("Delete");
  await becomes(async () => (await keypoints("transparency")).length, 2);
});

test("live values never overwrite typing, even through a reload, and a value can be kept", async (t) => {
  const { game, inspector, page } = await openPlaying(t);
  await inspector.select("hero");
  await inspector.labelled("ticks").click();
  await page.keyboard.type("-900");
  const height = await inspector.labelled("position y").inputValue();
  game.write(
    "scripts/walker.luau",
    game.read("scripts/walker.luau").replace("ticks =", "jump = 4.5, ticks ="),
  );
  await becomes(() => inspector.labelled("jump").inputValue(), "4.5");
  await eventually(async () =>
    assert.notEqual(await inspector.labelled("position y").inputValue(), height),
  );
  await page.keyboard.type("000");
  assert.equal(await inspector.labelled("ticks").inputValue(), "-900000");
  await page.keyboard.press("Enter");
  await eventually(async () => assert.ok((await game.field("hero", "test.walker", "ticks")) < 0));

  await inspector.enter("speed", "7");
  await inspector.field("speed").getByText("Keep after stop").click();
  await inspector.labelled("Stop and return to editing").click();
  await inspector.isInMode("Editing");
  assert.equal(await game.field("hero", "test.walker", "speed"), 7);
  assert.equal(await game.field("hero", "test.walker", "ticks"), 0);
});

test("components and edges are added and removed, also of a type defined just now", async (t) => {
  const { game, inspector, page } = await openEditing(t, "hero");
  await game.call("script_write", {
    path: "scripts/new.luau",
    source: 'Component.define("test.new", { fuel = 3 })',
  });
  await game.call("component_add", { object: "hero", type: "test.new" });
  await becomes(() => inspector.labelled("fuel").inputValue(), "3");
  await inspector.menu("test.new", "Remove");
  await inspector.field("fuel").waitFor({ state: "detached" });

  await page.getByText("Add component").click();
  await inspector.choose("test.follows");
  await inspector.choose("chest");
  await inspector.shows("→ chest");
  await inspector.enter("distance", "6");
  await becomes(async () => (await game.field("hero", "test.follows", 0)).distance, 6);
});

test("a prefab's overrides are marked, reverted and applied", async (t) => {
  const { game, inspector, page } = await openEditing(t);
  await page.keyboard.press("Control+k");
  await inspector.choose("Place a prefab…");
  await inspector.choose("crate");
  const marked = page.locator("[data-field=speed].override");
  await inspector.enter("speed", "5");
  await marked.waitFor();
  await inspector.menu("speed", "Revert to the prefab");
  await marked.waitFor({ state: "detached" });
  await becomes(() => inspector.labelled("speed").inputValue(), "3");

  await inspector.enter("speed", "8");
  await marked.waitFor();
  await inspector.menu("speed", "Apply to the prefab");
  await marked.waitFor({ state: "detached" });
  assert.match(game.read("prefabs/crate.prefab.json"), /"speed": 8/);
});
