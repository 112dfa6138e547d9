// Types the manual's commands, in a scratch folder.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const PATIENCE = 60_000; // milliseconds; a passing test never waits this long

/** What each command that runs until it is stopped prints once it is under way. */
const READY = { run: "inspector: ", join: "inspector: ", serve: "listening on ", mcp: "" };

export class Terminal {
  /** The lines that all commands have written. */
  screen = "";
  #awaited = 0;
  #running = new Map();

  constructor(test) {
    const home = fs.mkdtempSync(path.join(os.tmpdir(), "instar-manual-"));
    this.folder = home;
    this.environment = { ...process.env, XDG_CACHE_HOME: home };
    test.after(() => {
      this.#running.forEach(({ child }) => child.kill("SIGKILL"));
      fs.rmSync(home, { recursive: true });
    });
  }

  write(name, text) {
    const file = path.join(this.folder, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, text);
  }

  /** Returns once the text has been written, after what was last awaited. */
  async await(text) {
    const deadline = Date.now() + PATIENCE;
    while (!this.screen.includes(text, this.#awaited)) {
      assert.ok(Date.now() < deadline, `"${text}" is not in:\n${this.screen}`);
      await sleep(20);
    }
    this.#awaited = this.screen.indexOf(text, this.#awaited) + text.length;
  }

  /** A command that does not end by itself stays running, until it is typed again. */
  async type(line) {
    const [program, ...words] = this.#withFreePort(line.replace(/#.*/, "")).trim().split(/\s+/);
    if (program === "cd") {
      this.folder = path.join(this.folder, words[0]);
      return;
    }
    assert.match(program, /^(build\/)?instar$/);
    const [command] = words;
    if (command in READY && !words.includes("--ticks")) {
      await this.stop(command);
      this.#running.set(command, this.#start(words));
      await this.await(READY[command]);
    } else {
      await this.#finish(this.#start(words));
    }
  }

  async stop(command) {
    const running = this.#running.get(command);
    if (command === "mcp") {
      running?.child.stdin.end();
    } else {
      running?.child.kill("SIGINT");
    }
    await (running && this.#finish(running));
    this.#running.delete(command);
  }

  async stopAll() {
    for (const command of [...this.#running.keys()].reverse()) {
      await this.stop(command);
    }
  }

  // The manual's port may be in use on this machine.
  #withFreePort(line) {
    const port = /listening on [\d.]+:(\d+)/.exec(this.screen)?.[1] ?? 0;
    return line.replace("7777", port);
  }

  #start(words) {
    const options = { cwd: this.folder, env: this.environment };
    const child = spawn(process.env.INSTAR_TOOL, words, options);
    [child.stdout, child.stderr].forEach((out) => out.on("data", (text) => (this.screen += text)));
    return { child, closed: once(child, "close") };
  }

  async #finish({ closed }) {
    assert.deepEqual(await closed, [0, null], this.screen);
  }
}
