// The two transports, as clients other than the official one may use them.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { test } from "node:test";

import {
  STATELESS,
  TOOL,
  connect,
  endpointOf,
  eventually,
  httpTransport,
  launch,
  makeProject,
  serveHttp,
  transports,
} from "./mcp/agent.js";

const request = (id, method, params) => JSON.stringify({ jsonrpc: "2.0", id, method, params });
const toolCall = (id, name, args) => request(id, "tools/call", { name, arguments: args });

const NOISY = {
  "scripts/noisy.luau": `
    print("loading")
    local Noisy = Component.define("noisy", {})
    function Noisy:FixedUpdate() print("tick " .. Time.tick .. string.rep(" ", 4000)) end`,
  "scenes/main.scene.json":
    '{"format": "instar-scene", "version": 1, "objects": [{"components": {"noisy": {}}}]}',
};

test("standard output has one answer a line and nothing else", (context) => {
  const input = [
    `\uFEFF${request(1, "ping")}\r`,
    "",
    "not json",
    request(undefined, "notifications/initialized"),
    " ".repeat(9 << 20),
    toolCall("step", "play_step", {}),
  ].join("\n");
  const { stdout, stderr, status } = spawnSync(TOOL, ["mcp", makeProject(context, NOISY).folder], {
    input,
    encoding: "utf8",
  });
  const answers = stdout
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));
  assert.deepEqual(
    answers.map((answer) => [answer.id, answer.error?.code]),
    [
      [1, undefined],
      [null, -32700],
      [null, -32600],
      ["step", undefined],
    ],
  );
  assert.match(stderr, /loading\ntick 1 /);
  assert.equal(status, 0);
});

test("a client that reads no answers does not stall the game", async (context) => {
  const project = makeProject(context, NOISY);
  const child = launch(project, ["mcp", project.folder], "pipe");
  let ticks = 0;
  createInterface({ input: child.stderr }).on("line", () => ticks++);
  child.stdin.write(
    `${toolCall(0, "play_start", {})}\n${`${request(1, "tools/list")}\n`.repeat(200)}`,
  );
  await eventually(() => ticks > 30);
  let answers = 0;
  createInterface({ input: child.stdout }).on("line", () => answers++);
  await eventually(() => answers === 201);
});

test("a client that reads no log does not stall the game", { timeout: 60000 }, async (context) => {
  const project = makeProject(context, NOISY);
  const child = launch(project, ["mcp", project.folder], "pipe");
  child.stdin.write(`${toolCall(0, "play_step", { ticks: 1000 })}\n`);
  const [line] = await once(createInterface({ input: child.stdout }), "line");
  assert.equal(JSON.parse(line).result.structuredContent.tick, 1000);
});

test("HTTP answers with the statuses of the specification", async (context) => {
  const { url, headers } = await serveHttp(makeProject(context));
  const post = (body, more = {}) =>
    fetch(url, { method: "POST", body, headers: { ...headers, ...more } });
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": STATELESS,
    "io.modelcontextprotocol/clientCapabilities": {},
  };
  const mirrored = (method) => ({ "MCP-Protocol-Version": STATELESS, "Mcp-Method": method });

  assert.equal((await fetch(url, { method: "POST", body: request(1, "ping") })).status, 401);
  assert.equal((await post(request(1, "ping"), { Origin: "http://example.invalid" })).status, 403);
  assert.equal((await fetch(url, { headers })).status, 405);
  const notified = await post(request(undefined, "notifications/initialized"));
  assert.deepEqual([notified.status, await notified.text()], [202, ""]);
  for (const [response, status, code] of [
    [await post(request(1, "tools/list", { _meta }), mirrored("tools/list")), 200, undefined],
    [await post(request(1, "tools/list", { _meta }), mirrored("tools/call")), 400, -32020],
    [await post(request(1, "ping", { _meta }), mirrored("ping")), 404, -32601],
    [await post(request(1, "ping"), { "MCP-Protocol-Version": "1900-01-01" }), 400, -32022],
    [await post("{"), 400, -32700],
  ]) {
    assert.equal(response.headers.get("Content-Type"), "application/json");
    assert.deepEqual([response.status, (await response.json()).error?.code], [status, code]);
  }
});

test("with the inspector on, both transports share one world and one undo history", async (context) => {
  const project = makeProject(context);
  const first = await connect(project, () => transports.stdio(project, "--inspect", "0"));
  const { inspector } = await first.call("editor_status");
  const second = await connect(project, () => httpTransport(endpointOf(inspector)), STATELESS);
  await first.call("object_create", { name: "shared" });
  assert.deepEqual(await second.names(), ["shared"]);
  await second.call("edit_undo");
  assert.deepEqual(await first.names(), []);
});

test("a request past a limit is refused under its own id, and the next one works", async (context) => {
  const agent = await connect(makeProject(context));
  const deep = JSON.parse("[".repeat(300) + "]".repeat(300));
  for (const [source, message] of [
    ["x".repeat(9 << 20), /longer than the limit/],
    [deep, /deeper than the limit/],
    ["\0", /zero character/],
    ["\ud83d", /surrogate/],
  ]) {
    await assert.rejects(agent.call("script_write", { path: "a", source }), { message });
  }
  assert.deepEqual((await agent.call("file_list")).scripts, []);
});

test("--profile still counts while a client reads the timings", async (context) => {
  const project = makeProject(context);
  const words = ["run", project.folder, "--inspect", "0", "--profile"];
  const child = launch(project, words, ["ignore", "pipe", "ignore"]);
  const lines = createInterface({ input: child.stdout });
  const [link] = await once(lines, "line");
  let report = "";
  lines.on("line", (line) => (report += `${line}\n`));
  const agent = await connect(project, () => httpTransport(endpointOf(link.split(" ")[1])));
  await agent.call("profile_read");
  const source = 'System.define({ name = "late", run = function() end })';
  await agent.call("script_write", { path: "late", source });
  await agent.call("play_step");
  child.kill("SIGTERM");
  await once(lines, "close");
  assert.match(report, /system late/);
});
