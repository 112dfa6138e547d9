// The official MCP client, connected to the tool in a scratch project.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

export const TOOL = process.env.INSTAR_TOOL;
export const HANDSHAKE = "2025-11-25";
export const STATELESS = "2026-07-28";

const EMPTY_SCENE = '{"format": "instar-scene", "version": 1, "objects": []}';

/** A project with these files, in a folder that has room beside it. */
export function makeProject(context, files = {}) {
  const outside = mkdtempSync(join(tmpdir(), "instar-mcp-"));
  const folder = join(outside, "game");
  const stops = [];
  context.after(async () => {
    for (const stop of stops.reverse()) await stop();
    rmSync(outside, { recursive: true });
  });
  const project = {
    outside,
    folder,
    beforeRemoval: (stop) => stops.push(stop),
    read: (path) => readFileSync(join(folder, path), "utf8"),
    write(path, text) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), text);
    },
  };
  for (const [path, text] of Object.entries({ "scenes/main.scene.json": EMPTY_SCENE, ...files })) {
    project.write(path, text);
  }
  return project;
}

/** Runs the tool until the test ends, and then expects it to leave cleanly. */
export function launch(project, words, stdio) {
  const env = { ...process.env, XDG_CACHE_HOME: project.outside };
  const child = spawn(TOOL, words, { env, stdio });
  const exited = once(child, "exit");
  project.beforeRemoval(async () => {
    child.kill("SIGTERM");
    assert.deepEqual(await exited, [0, null]);
  });
  return child;
}

/** `instar run --inspect`, and where its MCP endpoint is. */
export async function serveHttp(project) {
  const child = launch(
    project,
    ["run", project.folder, "--inspect", "0"],
    ["ignore", "pipe", "ignore"],
  );
  const [line] = await once(createInterface({ input: child.stdout }), "line");
  return endpointOf(line.replace(/^inspector: /, ""));
}

export function endpointOf(link) {
  const [origin, token] = link.split("/#token=");
  return { url: new URL("/mcp", origin), headers: { Authorization: `Bearer ${token}` } };
}

export function httpTransport({ url, headers }) {
  return new StreamableHTTPClientTransport(url, { requestInit: { headers } });
}

export const transports = {
  stdio: (project, ...flags) =>
    new StdioClientTransport({
      command: TOOL,
      args: ["mcp", project.folder, ...flags],
      env: { XDG_CACHE_HOME: project.outside },
      stderr: "ignore",
    }),
  http: async (project) => httpTransport(await serveHttp(project)),
};

export async function connect(project, transport = transports.stdio, revision = HANDSHAKE) {
  const options = revision === STATELESS ? { versionNegotiation: { mode: { pin: revision } } } : {};
  const client = new Client({ name: "test", version: "1" }, options);
  await client.connect(await transport(project));
  project.beforeRemoval(() => client.close());
  assert.equal(client.getNegotiatedProtocolVersion(), revision);

  async function call(name, args, isError) {
    const result = await client.callTool({ name, arguments: args });
    const text = result.content.at(-1).text;
    assert.equal(result.isError ?? false, isError, `${name}: ${text}`);
    if (result.structuredContent) assert.deepEqual(result.structuredContent, JSON.parse(text));
    const image = result.content.find((part) => part.type === "image");
    return image
      ? { ...JSON.parse(text), png: Buffer.from(image.data, "base64") }
      : JSON.parse(text);
  }
  const agent = {
    client,
    call: (name, args = {}) => call(name, args, false),
    async refused(name, args, pattern) {
      const failure = await call(name, args, true);
      assert.match(failure.error, pattern);
      return failure;
    },
    values: async (object, type) => (await agent.call("object_get", { object })).components[type],
    names: async () => (await agent.call("scene_hierarchy")).objects.map((object) => object.name),
    /** Every page of a result. */
    async pages(name, args) {
      const pages = [await agent.call(name, args)];
      while (pages.at(-1).next_cursor) {
        pages.push(await agent.call(name, { ...args, cursor: pages.at(-1).next_cursor }));
      }
      return pages;
    },
  };
  return agent;
}

/** Asks until the answer is true. The limit only keeps a failure from hanging. */
export async function eventually(ask) {
  for (let tries = 0; !(await ask()); tries++) {
    assert.ok(tries < 1500, `never true: ${ask}`);
    await sleep(20);
  }
}
