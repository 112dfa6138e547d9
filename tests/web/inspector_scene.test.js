import assert from "node:assert/strict";
import { test } from "node:test";
import { Game, becomes, eventually } from "./inspector/game.js";
import { Inspector, openEditing, openPlaying } from "./inspector/page.js";

const BLUE = [0, 0, 255];

test("the hierarchy creates, renames, reparents, duplicates, deletes and searches", async (t) => {
  const { game, inspector, page } = await openEditing(t, "hero");
  const hasOutline = (...lines) => becomes(() => inspector.outline(), lines);
  const dragRow = async (name, onto, down) =>
    inspector.drag(
      await inspector.pointIn(inspector.row(name), 0.5, 0.5),
      await inspector.pointIn(inspector.row(onto), 0.5, down),
    );

  await page.keyboard.press("n");
  await becomes(() => inspector.labelled("Name").inputValue(), "object");
  await page.keyboard.press("F2");
  await page.keyboard.type("lid\n");
  await hasOutline("hero", "chest", "torch", "lid");
  await dragRow("torch", "chest", 0.5);
  await hasOutline("hero", "chest", " torch", "lid");
  assert.deepEqual(
    (await game.call("object_get", { object: "torch" })).world_position,
    [-10, 0, 0],
  );
  await dragRow("lid", "torch", 0.1);
  await hasOutline("hero", "chest", " lid", " torch");
  await dragRow("chest", "lid", 0.5);
  await page.locator(".toast.error").waitFor();

  await inspector.select("chest");
  await page.keyboard.press("Delete");
  await hasOutline("hero");
  await page.keyboard.press("Control+z");
  await hasOutline("hero", "chest", " lid", " torch");
  await inspector.select("hero");
  await page.keyboard.press("Control+d");
  await becomes(
    async () => (await inspector.outline()).filter((name) => name.startsWith("hero")).length,
    2,
  );

  await page.keyboard.press("/");
  await page.keyboard.type("TOR");
  await hasOutline("torch");
  await inspector.labelled("Search objects").fill("t:kinds");
  await hasOutline("chest");
});

test("the keyboard alone reaches objects, menus and keypoints, and all has a name", async (t) => {
  const { game, inspector, page } = await openEditing(t);
  const { keyboard } = page;
  const isShown = (name) => becomes(() => inspector.labelled("Name").inputValue(), name);
  await keyboard.type("/torch\n");
  await isShown("torch");
  await inspector.labelled("size curve").press("Enter");
  await eventually(async () =>
    assert.equal((await game.field("torch", "ParticleEmitter", "size")).keypoints[1].time, 0.5),
  );
  await keyboard.press("Shift+F10");
  await page.getByRole("option", { name: "Reset to the default", selected: true }).waitFor();
  await keyboard.press("Escape");

  await inspector.labelled("Search objects").press("Escape");
  await keyboard.press("Home");
  await isShown("hero");
  await keyboard.press("ArrowDown");
  await isShown("chest");
  const current = await page.getByRole("tree").getAttribute("aria-activedescendant");
  assert.equal(await page.locator(`#${current}`).textContent(), "chest");
  const roles = "button|textbox|checkbox|combobox|slider|tree|separator|application|log";
  assert.doesNotMatch(
    await page.locator("body").ariaSnapshot(),
    new RegExp(`- (${roles})\\b(?! ")`),
  );

  const mood = () => game.field("chest", "test.kinds", "mood");
  await inspector.labelled("mood").press("ArrowDown");
  await becomes(mood, "angry");
  await page.locator("[title^='Undo'][title*=mood]").waitFor();
  const russianUndo = { key: "я", code: "KeyZ", ctrlKey: true };
  await inspector.labelled("mood").dispatchEvent("keydown", russianUndo);
  await becomes(mood, "calm");
});

test("the viewport draws, selects, moves, pans and zooms", async (t) => {
  const { game, inspector, page } = await openEditing(t);
  const position = () => game.field("chest", "Transform", "position");
  const [chest, empty] = [
    await inspector.pointOfWorld(10, 5),
    await inspector.pointOfWorld(20, -5),
  ];
  const torch = await inspector.pointOfWorld(-10, 0);
  await game.call("play_step", { ticks: 30 });
  await becomes(() => inspector.pixelAt(torch), [255, 255, 255]); // its particles
  await game.call("play_stop");
  await inspector.isInMode("Editing");
  await becomes(() => inspector.pixelAt(chest), BLUE);
  await inspector.drag(chest, empty);
  await becomes(position, [20, -5, 0]);
  await becomes(() => inspector.labelled("Name").inputValue(), "chest");
  await page.keyboard.press("Control+z");
  await becomes(position, [10, 5, 0]);
  await becomes(() => inspector.pixelAt(chest), BLUE);
  await eventually(async () => assert.notDeepEqual(await inspector.pixelAt(empty), BLUE));

  await inspector.drag(empty, [empty[0] - 100, empty[1]]);
  await becomes(() => inspector.pixelAt([chest[0] - 100, chest[1]]), BLUE);
  const beside = [chest[0] - 100 + 30, chest[1]];
  assert.notDeepEqual(await inspector.pixelAt(beside), BLUE);
  await page.mouse.move(chest[0] - 100, chest[1]);
  await page.mouse.wheel(0, -600);
  await becomes(() => inspector.pixelAt(beside), BLUE);
  assert.deepEqual(await position(), [10, 5, 0]);
});

test("a game that lies elsewhere is found, and what is further back is drawn behind", async (t) => {
  const shape = (z, size, color) => ({
    components: { Transform: { position: [900, 500, z] }, Shape: { size: [size, size], color } },
  });
  const objects = [shape(0, 50, [0, 0, 1, 1]), shape(-1, 200, [1, 0, 0, 1])];
  const scene = JSON.stringify({ format: "instar-scene", version: 1, objects });
  const { inspector } = await openPlaying(t, { files: { "scenes/main.scene.json": scene } });
  await becomes(async () => inspector.pixelAt(await inspector.pointOfWorld(0, 0)), BLUE);
});

test("a scene is saved, and names are only ever text", async (t) => {
  const { game, inspector, page } = await openEditing(t, "hero");
  const name = '<img src=x onerror="document.title=1"><b>';
  await inspector.enter("Name", name);
  await inspector.row(name).waitFor();
  await game.call("script_write", { path: "scripts/loud.luau", source: `print('${name}')` });
  await page.getByRole("log").getByText(name).waitFor();
  assert.equal(await page.locator("main img, main b").count(), 0);
  await page.keyboard.press("Control+s");
  await eventually(() =>
    assert.equal(JSON.parse(game.read("scenes/main.scene.json")).objects[0].name, name),
  );
});

test("saving and opening lose nothing unasked", async (t) => {
  const { game, inspector, page } = await openEditing(t, "hero");
  const answer = (label) => page.getByRole("dialog").getByRole("button", { name: label }).click();
  const saved = () => game.read("scenes/main.scene.json");
  await inspector.enter("Name", "heroine");
  await inspector.row("heroine").waitFor();
  await page.keyboard.press("Control+o");
  await inspector.choose("main");
  await inspector.shows("Discard the edits?");
  await answer("Cancel");

  game.write("scenes/main.scene.json", "<<<<<<< ours");
  await inspector.labelled("Play or pause").click();
  await inspector.isInMode("Playing");
  await page.keyboard.press("Control+s");
  await answer("Stop and save");
  await inspector.shows("Overwrite the file?");
  assert.equal(saved(), "<<<<<<< ours");
  await answer("Overwrite");
  await eventually(() => assert.match(saved(), /"heroine"/));
});

test("the page has two themes, a list of keys, and a layout for a narrow window", async (t) => {
  const { inspector, page } = await openEditing(t);
  const theme = () => page.locator("html").getAttribute("data-theme");
  await page.emulateMedia({ colorScheme: "dark" });
  await becomes(theme, "dark");
  await page.keyboard.press("t");
  await page.reload();
  await becomes(theme, "light");

  await page.setViewportSize({ width: 600, height: 800 });
  assert.equal((await page.locator("#viewport").boundingBox()).width, 600);
  for (const panel of ["#toolbar", "#timeline", "#dock"]) {
    assert.ok(await page.locator(panel).evaluate((it) => it.scrollWidth <= it.clientWidth), panel);
  }
  await page.keyboard.press("?");
  await inspector.shows("Step one tick");
});

test("of 100,000 objects the page holds only those in sight", async (t) => {
  const objects = Array.from({ length: 100_000 }, (_, index) => ({
    name: `pebble ${index}`,
    components: {
      Transform: { position: [(index % 400) * 2, Math.floor(index / 400) * 2, 0] },
      Shape: {},
    },
  }));
  const scene = JSON.stringify({ format: "instar-scene", version: 1, objects });
  const game = await Game.open(t, { files: { "scenes/main.scene.json": scene } });
  const inspector = await Inspector.beginOpening(t, game);
  const { page } = inspector;
  await inspector.row("pebble 0").waitFor();
  t.diagnostic(
    `the first rows showed within ${Math.round(await page.evaluate(() => performance.now()))} ms`,
  );

  await page.getByRole("tree").press("End");
  await becomes(() => inspector.labelled("Name").inputValue(), "pebble 99999");
  assert.ok((await page.getByRole("treeitem").count()) < 100);
  await page.mouse.click(...(await inspector.pointOfWorld(4, 2)));
  await inspector.row("pebble 402").and(page.locator("[aria-selected=true]")).waitFor();

  await page.mouse.wheel(0, 3000);
  await inspector.shows(/Showing [\d,]{5} of 100,000/);
});
