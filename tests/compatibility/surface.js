// Lists the script API, the command line and the MCP tools, one line for each thing.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

const { INSTAR_TOOL } = process.env;

const output = (program, words, input) =>
  execFileSync(program, words, { input, encoding: "utf8", stdio: "pipe" });

function scriptApi(project) {
  const described = fs.readFileSync(path.join(project, "types/instar.docs.json"));
  return Object.keys(JSON.parse(described))
    .filter((key) => !key.includes("GameMover"))
    .map((key) => key.replace("@instar/", ""));
}

function commandLine() {
  const commands = output(INSTAR_TOOL, ["--help"]).match(/(?<=^ {2})\w+/gm);
  return commands.flatMap((command) => {
    const flags = output(INSTAR_TOOL, [command, "--help"]).match(/(?<=^ {2})--[\w-]+/gm) ?? [];
    return [command, ...flags.map((flag) => `${command} ${flag}`)];
  });
}

/** A tool's line has all that it requires, so that requiring more is a change. */
function mcpTools(project) {
  const hello = {
    protocolVersion: "2025-11-25",
    capabilities: {},
    clientInfo: { name: "test", version: "1" },
  };
  const requests = [
    { id: 1, method: "initialize", params: hello },
    { id: 2, method: "tools/list" },
  ].map((request) => `${JSON.stringify({ jsonrpc: "2.0", ...request })}\n`);
  const [, answer] = output(INSTAR_TOOL, ["mcp", project], requests.join("")).split("\n");
  return JSON.parse(answer).result.tools.flatMap(({ name, inputSchema }) => [
    `${name}(${(inputSchema.required ?? []).join(", ")})`,
    ...Object.keys(inputSchema.properties ?? {}).map((argument) => `${name}.${argument}`),
  ]);
}

export function surface() {
  const project = fs.mkdtempSync(path.join(os.tmpdir(), "instar-surface-"));
  try {
    output(INSTAR_TOOL, ["new", project]);
    const parts = {
      script: scriptApi(project),
      command: commandLine(),
      tool: mcpTools(project),
    };
    const lines = Object.entries(parts).flatMap(([part, list]) =>
      list.map((line) => `${part}: ${line}`),
    );
    return [...new Set(lines)].sort();
  } finally {
    fs.rmSync(project, { recursive: true });
  }
}
