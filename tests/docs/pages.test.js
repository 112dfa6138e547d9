// What holds for every page of the manual.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";

import { ROOT, anchors, blocks, pages, prose, read } from "./markdown.js";
import { Terminal } from "./terminal.js";

function linksOf(page) {
  const text = prose(page).replace(/(?<!\[)`[^`\n]*`/g, "");
  return [...text.matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].map(([, file, anchor]) => ({
    page,
    file: file ? path.join(path.dirname(page), file) : page,
    anchor,
  }));
}

test("every link leads somewhere", () => {
  const links = pages().flatMap(linksOf);
  assert.ok(links.length > 100);
  const leadsNowhere = ({ file, anchor }) =>
    !fs.existsSync(path.join(ROOT, file)) || (anchor && !anchors(file).includes(anchor));
  assert.deepEqual(links.filter(leadsNowhere), []);
});

test("the README lists every page", () => {
  const listed = ["README.md", ...linksOf("README.md").map(({ file }) => file)];
  assert.deepEqual(
    pages().filter((page) => !listed.includes(page)),
    [],
  );
});

test("every C name is in a header", () => {
  const headers = fs.readdirSync(path.join(ROOT, "include/instar"));
  const sources = headers.map((name) => `include/instar/${name}`);
  sources.push("CMakeLists.txt", "cmake/Tests.cmake");
  sources.push("tests/edit/out_of_memory_test.c", "tests/support/seeds.c");
  const namesIn = (file) => read(file).match(/\b(instar|INSTAR)_\w+/g) ?? [];
  const known = new Set(sources.flatMap(namesIn));
  const mentioned = pages().flatMap((page) => namesIn(page).map((name) => ({ page, name })));
  assert.ok(mentioned.length > 100);
  assert.deepEqual(
    mentioned.filter(({ name }) => !name.endsWith("_") && !known.has(name)),
    [],
  );
});

test("the page of limits agrees with the headers", () => {
  const rows = [...read("docs/limits.md").matchAll(/\| ([\d,]+)( MiB)? \| `(\w+)` \|/g)];
  assert.ok(rows.length > 5);
  const claims = rows.map(([, number, mebibytes, name]) => {
    const limit = number.replaceAll(",", "") * (mebibytes ? 1 << 20 : 1);
    return `_Static_assert(${name} == ${limit}, "${name}");\n`;
  });
  execFileSync("cc", [`-I${ROOT}/include`, "-fsyntax-only", "-x", "c", "-"], {
    input: `#include <instar/instar.h>\n${claims.join("")}`,
  });
});

test("every piece of Luau compiles", async (t) => {
  const pieces = pages()
    .flatMap(blocks)
    .filter(({ language }) => language === "luau");
  assert.ok(pieces.length > 20);
  const loads = pieces.map(({ code, place }) => {
    const unrun = `local function piece() ${code} end`;
    return `assert(Host.load("${place.replace(":", "_")}", [==[${unrun}]==]))\n`;
  });
  const terminal = new Terminal(t);
  terminal.write("pieces.luau", loads.join(""));
  await terminal.type("instar exec pieces.luau");
});

// Other tests run the example.
test("the walk through a component quotes its example", () => {
  const files = ["health.c", "scripts/health.luau", "tests/health_test.luau"];
  const example = files.map((name) => read(`examples/health/${name}`)).join("");
  const quotes = blocks("docs/components.md");
  assert.ok(quotes.length > 0);
  assert.deepEqual(
    quotes.filter(({ code }) => !example.includes(code)),
    [],
  );
});
