// released.txt lists all that has been released, and only grows. With ADD_TO_RELEASED=1 in the
// environment, this test adds what is new.
import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";

import { surface } from "./surface.js";

const LIST = new URL("released.txt", import.meta.url);

const released = fs.readFileSync(LIST, "utf8").split("\n").filter(Boolean);
const present = surface();
const added = present.filter((line) => !released.includes(line));

test("all that was released is still there", () => {
  assert.deepEqual(
    released.filter((line) => !present.includes(line)),
    [],
  );
});

test("all that is there is on the list", () => {
  if (process.env.ADD_TO_RELEASED) {
    fs.writeFileSync(LIST, `${[...released, ...added].sort().join("\n")}\n`);
  } else {
    assert.deepEqual(added, [], "run this test with ADD_TO_RELEASED=1, and commit released.txt");
  }
});
