import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { Game, becomes, eventually } from "./inspector/game.js";
import { Inspector, openEditing, openPlaying } from "./inspector/page.js";

const ARENA = path.join(process.env.SOURCE_ROOT, "examples/arena");

test("the keyboard plays the arena", async (t) => {
  const { game, inspector, page } = await openPlaying(t, { project: ARENA });
  const position = () => game.field("ship", "Transform", "position");
  for (const [key, side] of [
    ["d", 1],
    ["ArrowLeft", -1],
  ]) {
    await page.keyboard.down(key);
    await eventually(async () => {
      const [x, y] = await position();
      await game.play(2);
      const [laterX, laterY] = await position();
      assert.ok((laterX - x) * side > 0 && laterY === y); // the autopilot never flies so level
    });
    await page.keyboard.up(key);
  }
  await page.getByRole("tab", { name: "Profile" }).click();
  await page.locator(".legend").getByText("arena.ship").waitFor();
  await page.locator(".legend").getByText("system").first().waitFor();
  await inspector.labelled("Play or pause").click();
  await inspector.isInMode("Paused");
  const tick = await game.tick();
  await page.keyboard.press(".");
  await becomes(() => page.locator("#tick").textContent(), `tick ${tick + 1}`);
});

test("scrub back, save a script, and replay the same input under it", async (t) => {
  const { game, inspector, page } = await openEditing(t, "hero");
  const position = () => game.field("hero", "Transform", "position");
  await game.call("play_step", { ticks: 10 });
  await game.call("input_send", { axes: { move: 1 }, ticks: 240 });
  const [reached] = await position();
  await page.locator("[aria-label=History][aria-valuemax='250']").waitFor();
  const track = inspector.labelled("History");
  await inspector.drag(
    await inspector.pointIn(track, 0.9, 0.5),
    await inspector.pointIn(track, 0, 0.5),
  );
  await becomes(position, [0, 0, 0]);

  await page.getByRole("tab", { name: "Scripts" }).click();
  await page.getByRole("button", { name: "scripts/walker.luau" }).click();
  const source = game.read("scripts/walker.luau");
  await becomes(() => page.locator(".code .copy").textContent(), source);
  assert.equal(await page.locator(".code .string").first().textContent(), '"test.walker"');
  await inspector.labelled("Script").fill(`${source}end`);
  await page.keyboard.press("Control+s");
  await page.locator(".scripts .problem").getByText("scripts/walker.luau:10").waitFor();
  assert.equal(game.read("scripts/walker.luau"), source);
  await inspector.labelled("Script").fill(source.replace("0.1, 0", "-1, 0"));
  await page.keyboard.press("Control+s");
  await eventually(() => assert.match(game.read("scripts/walker.luau"), /-1, 0/));

  await inspector.labelled("Replay from here").click();
  await inspector.shows("old path");
  const [x, y] = await position();
  assert.equal(x, reached);
  assert.ok(y < -8);
  await eventually(async () => assert.ok((await inspector.countPixels("path-old")) > 30));
  await eventually(async () => assert.ok((await inspector.countPixels("path-new")) > 30));

  await game.call("script_write", {
    path: "scripts/walker.luau",
    source: source.replace("0.1, 0", "1, 0"),
  });
  await inspector.labelled("Replay from here").click();
  await becomes(position, [x, -y, 0]);
});

test("a click on the timeline's far end finds it, although the oldest ticks are going", async (t) => {
  const { game, inspector, page } = await openPlaying(t);
  await game.call("play_step", { ticks: 700 });
  await game.call("play_start");
  await page.locator("[aria-label=History]:not([aria-valuemin='0'])").waitFor();
  await inspector.isInMode("Playing");
  const isAt = (end) =>
    eventually(async () => {
      const { tick, history, paused } = await game.call("editor_status");
      assert.ok(paused && tick === history[end]);
    });
  await page.mouse.click(...(await inspector.pointIn(inspector.labelled("History"), 0.005, 0.5)));
  await isAt("first");
  await page.keyboard.press("End");
  await isAt("last");
});

test("the console has migration reports, and errors that lead to their line", async (t) => {
  const { game, inspector, page } = await openPlaying(t);
  const source = game.read("scripts/walker.luau");
  game.write("scripts/walker.luau", source.replace("ticks = Field", "steps = Field"));
  await page.locator(".entry.migration").getByText("test.walker").waitFor();
  await page.locator(".entry.error").getByText("scripts/walker.luau:7").first().click();
  const selected = (box) => box.value.slice(box.selectionStart, box.selectionEnd);
  await becomes(() => inspector.labelled("Script").evaluate(selected), "    self.ticks += 1");

  await page.getByRole("tab", { name: "Console" }).click();
  await inspector.labelled("Filter the log").fill("migration");
  assert.equal(await page.locator(".entry:visible").count(), 1);
  await inspector.labelled("Filter the log").fill("entry");
  assert.equal(await page.locator(".entry:visible").count(), 0);
  game.write("scripts/walker.luau", `${source}end`);
  await inspector.shows("1 script to mend");
});

test("the page outlives its selection and the game", async (t) => {
  const { game, inspector, page } = await openPlaying(t);
  const gone = page.getByText("This object does not exist now.");
  await inspector.select("hero");
  await game.call("object_delete", { object: "hero" });
  await gone.waitFor();
  await game.call("edit_undo");
  await gone.waitFor({ state: "hidden" });

  const { token, port } = game;
  await game.stop();
  await inspector.isInMode("Offline");
  game.write("scripts/walker.luau", game.read("scripts/walker.luau").replace("f64(2", "f64(11"));
  await game.start();
  assert.equal(game.port, port);
  assert.notEqual(game.token, token);
  await inspector.isInMode("Playing");
  await becomes(() => inspector.labelled("speed").inputValue(), "11");

  const stranger = await Inspector.open(t, game, game.origin);
  await stranger.shows("needs the link");
  assert.deepEqual(await stranger.outline(), []);
  await stranger.labelled("Link").fill(game.link);
  await stranger.row("hero").waitFor();
});

test("on a joined client the page plays, and cannot edit", async (t) => {
  const server = await Game.open(t, { command: ["serve", "--port", "0"] });
  const address = await eventually(() => /listening on (\S+)/.exec(server.printed)[1]);
  await server.call("component_add", { object: "hero", type: "Networked" });
  const { inspector, page } = await openPlaying(t, { command: ["join", "--connect", address] });
  await eventually(async () => {
    await page.keyboard.down("d");
    assert.ok((await server.field("hero", "Transform", "position"))[0] > 0);
  });
  await inspector.select("hero");
  assert.ok(await inspector.labelled("position x").isDisabled());
  assert.ok(await inspector.labelled("Play or pause").isDisabled());
});
