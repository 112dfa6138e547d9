// `instar run --inspect` on a copy of a project, for one test.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import readline from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

export const PATIENCE = 60_000; // milliseconds; a passing test never waits this long

const TEST_PROJECT = fileURLToPath(new URL("project", import.meta.url));

/** Tries until the check stops throwing, and gives its result. */
export async function eventually(check) {
  const deadline = Date.now() + PATIENCE;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) {
        throw error;
      }
    }
    await sleep(25);
  }
}

export const becomes = (read, expected) =>
  eventually(async () => assert.deepEqual(await read(), expected));

export class Game {
  /** `files` are written over the project's. The game ends with the test. */
  static async open(test, { project = TEST_PROJECT, files = {}, command = ["run"] } = {}) {
    const game = new Game();
    game.command = command;
    game.home = fs.mkdtempSync(path.join(os.tmpdir(), "instar-inspector-"));
    game.folder = path.join(game.home, "project");
    test.after(async () => {
      await game.stop();
      fs.rmSync(game.home, { recursive: true });
    });
    fs.cpSync(project, game.folder, { recursive: true });
    Object.entries(files).forEach(([name, text]) => game.write(name, text));
    await game.start();
    return game;
  }

  async start() {
    this.log = this.printed = "";
    this.process = spawn(
      process.env.INSTAR_TOOL,
      [...this.command, this.folder, "--inspect", "0"],
      {
        env: { ...process.env, XDG_CACHE_HOME: this.home },
      },
    );
    this.exit = once(this.process, "exit");
    this.process.stderr.on("data", (bytes) => (this.log += bytes));
    const printed = new Promise((resolve) =>
      readline.createInterface(this.process.stdout).on("line", (line) => {
        this.printed += `${line}\n`;
        const found = /^inspector: ((http:\/\/127\.0\.0\.1:(\d+))\/#token=(\w+))$/.exec(line);
        return found && resolve(found);
      }),
    );
    const died = this.exit.then(() => null);
    const found = await Promise.race([printed, died]);
    assert.ok(found, `the game printed no link:\n${this.log}`);
    [, this.link, this.origin, this.port, this.token] = found;
  }

  /** A sanitizer's finding shows in the exit code. */
  async stop() {
    if (this.process) {
      this.process.kill("SIGINT");
      this.process = null;
      assert.deepEqual(await this.exit, [0, null], this.log);
    }
  }

  read(name) {
    return fs.readFileSync(path.join(this.folder, name), "utf8");
  }

  write(name, text) {
    fs.writeFileSync(path.join(this.folder, name), text);
  }

  post(address, given) {
    const headers = { Authorization: `Bearer ${this.token}` };
    return fetch(this.origin + address, { method: "POST", headers, body: JSON.stringify(given) });
  }

  async call(tool, given = {}) {
    const result = await (await this.post(`/api/tools/${tool}`, given)).json();
    assert.equal(result.error, undefined);
    return result;
  }

  async field(object, type, name) {
    return (await this.call("object_get", { object })).components[type][name];
  }

  async tick() {
    return (await this.call("editor_status")).tick;
  }

  /** Returns once the game has played this many more ticks. */
  async play(ticks) {
    const until = (await this.tick()) + ticks;
    await eventually(async () => assert.ok((await this.tick()) >= until));
  }
}
