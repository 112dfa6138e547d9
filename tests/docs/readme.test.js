// Runs the code that the README shows.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import path from "node:path";
import test from "node:test";

import { ROOT, blocks } from "./markdown.js";
import { Terminal } from "./terminal.js";

const shown = (language) => blocks("README.md").filter((block) => block.language === language);

test("the component reloads as shown", async (t) => {
  const terminal = new Terminal(t);
  const [{ code }] = shown("luau");
  await terminal.type("instar new mygame");
  terminal.write("mygame/scripts/mover.luau", code);
  await terminal.type("instar run mygame --inspect 0");
  terminal.write("mygame/scripts/mover.luau", code.replace("true", "true, jump = 4.5"));
  await terminal.await(shown("text")[0].code);
  await terminal.stopAll();
  assert.doesNotMatch(terminal.screen, /error/);
});

test("the commands for a game of your own work", async (t) => {
  const terminal = new Terminal(t);
  const { code } = shown("sh").find((block) => block.code.includes("instar new"));
  for (const line of code.trim().split("\n")) {
    await terminal.type(line);
  }
  await terminal.stopAll();
  assert.doesNotMatch(terminal.screen, /error/);
});

test("the C host builds and plays", async (t) => {
  const terminal = new Terminal(t);
  const [include, ...body] = shown("c")[0].code.split("\n");
  await terminal.type("instar new mygame");
  terminal.write(
    "host.c",
    `${include}
    static int frames;
    static bool window_is_open(void) { return frames++ < 70; }
    static double seconds_since_last_frame(void) { return 1.0 / 60; }
    int main(void) { ${body.join("\n")} }`,
  );
  const built = path.dirname(process.env.INSTAR_TOOL);
  const flags = [`-I${ROOT}/include`, `-L${built}`, `-Wl,-rpath,${built}`, "-linstar"];
  const options = { cwd: terminal.folder, encoding: "utf8" };
  execFileSync("cc", ["-std=c11", "-Wall", "-Werror", "host.c", ...flags, "-o", "host"], options);
  assert.match(execFileSync("sh", ["-c", "./host 2>&1"], options), /player is at x = 1\.5/);
});
