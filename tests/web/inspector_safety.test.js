import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import net from "node:net";
import path from "node:path";
import { test } from "node:test";
import { Game, eventually } from "./inspector/game.js";

const MOST_BODY_BYTES = 8 << 20;
const STATUS = "/api/tools/editor_status";

/** Unlike fetch, it sends any Host. */
async function send(game, address, headers, body, method = "POST") {
  const request = http.request(game.origin + address, { method, headers, agent: false });
  request.on("error", () => {}); // a refusal may close the connection while the body is written
  request.end(body);
  const [response] = await once(request, "response");
  response.resume();
  return response;
}

async function connect(t, game, text) {
  const socket = net.connect(game.port, "127.0.0.1").on("error", () => {});
  t.after(() => socket.destroy());
  await once(socket, "connect");
  socket.write(text);
  return socket;
}

const head = (game, address, length) =>
  `POST ${address} HTTP/1.1\r\nHost: 127.0.0.1:${game.port}\r\n` +
  `Authorization: Bearer ${game.token}\r\nContent-Length: ${length}\r\n\r\n`;

test("all but the page needs the token, and Host and Origin are checked", async (t) => {
  const game = await Game.open(t);
  const Authorization = `Bearer ${game.token}`;
  const status = async (...request) => (await send(game, ...request)).statusCode;
  for (const address of [STATUS, "/api/picture", "/mcp", "/elsewhere"]) {
    assert.equal(await status(address, {}), 401);
    assert.equal(await status(address, { Authorization: `Bearer ${"0".repeat(32)}` }), 401);
    assert.equal(await status(address, { Authorization, Host: `game.example:${game.port}` }), 403);
    assert.equal(await status(address, { Authorization, Origin: "http://game.example" }), 403);
  }
  assert.equal(await status(STATUS, { Authorization, Origin: game.origin }), 200);
  assert.equal(await status("/", { Host: "game.example" }, undefined, "GET"), 403);
  const page = await send(game, "/", {}, undefined, "GET");
  assert.equal(page.statusCode, 200);
  assert.match(page.headers["content-security-policy"], /^default-src 'none'; script-src 'self';/);
});

test("it listens on loopback alone, and keeps its restart key private", async (t) => {
  const game = await Game.open(t);
  const port = Number(game.port).toString(16).toUpperCase().padStart(4, "0");
  const listening = fs
    .readFileSync("/proc/net/tcp", "utf8")
    .split("\n")
    .map((line) => line.trim().split(/\s+/))
    .filter(([, local, , state]) => local?.endsWith(`:${port}`) && state === "0A");
  assert.deepEqual(
    listening.map(([, local]) => local),
    [`0100007F:${port}`],
  );
  assert.equal(fs.statSync(path.join(game.home, "instar/inspector-0")).mode & 0o077, 0);

  const options = { encoding: "utf8", env: { ...process.env, XDG_CACHE_HOME: game.home } };
  const run = (...flags) =>
    spawnSync(process.env.INSTAR_TOOL, ["run", game.folder, "--ticks", "1", ...flags], options);
  assert.doesNotMatch(run().stdout, /inspector/);
  const second = run("--inspect", game.port);
  assert.equal(second.status, 1);
  assert.match(second.stderr, /on port \d+: another program is using it/);
});

test("bodies, headers and nesting have limits", async (t) => {
  const game = await Game.open(t);
  const Authorization = `Bearer ${game.token}`;
  const status = async (headers, body) =>
    (await send(game, STATUS, { Authorization, ...headers }, body)).statusCode;
  assert.equal(await status({}, "{}".padEnd(MOST_BODY_BYTES)), 200);
  assert.equal(
    await status({ "Transfer-Encoding": "chunked" }, "{}".padEnd(MOST_BODY_BYTES + 1)),
    413,
  );
  const announced = await connect(t, game, head(game, STATUS, MOST_BODY_BYTES + 1));
  assert.match(String(await once(announced, "data")), /^HTTP\/1.1 413 /);
  assert.equal(
    await status(Object.fromEntries(Array.from({ length: 101 }, (_, i) => [`X-${i}`, i]))),
    431,
  );

  const body = `{"a":${"[".repeat(100_000)}`;
  const nested = await fetch(game.origin + STATUS, {
    method: "POST",
    headers: { Authorization },
    body,
  });
  assert.match((await nested.json()).error, /256/);
});

test("clients that are stuck, or too many, stall no frame", async (t) => {
  const files = { "scripts/long.luau": `--${"x".repeat(4 << 20)}` };
  const game = await Game.open(t, { files });
  const given = JSON.stringify({ path: "scripts/long.luau" });
  await connect(t, game, "POST /api/to");
  await connect(t, game, `${head(game, STATUS, 100)}{`);
  const deaf = await connect(
    t,
    game,
    (head(game, "/api/tools/page_script", given.length) + given).repeat(20),
  );
  deaf.pause();
  await game.play(30);

  const before = await game.field("hero", "test.walker", "ticks");
  const crowd = await Promise.all(Array.from({ length: 100 }, () => connect(t, game, "GET /")));
  game.write(
    "scripts/clock.luau",
    "System.define({ name = 'clock', run = function() error('a frame ran') end })",
  );
  await eventually(() => assert.match(game.log, /a frame ran/));
  crowd.forEach((socket) => socket.destroy());
  await eventually(async () =>
    assert.ok((await game.field("hero", "test.walker", "ticks")) > before),
  );
});
