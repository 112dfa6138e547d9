// Follows docs/tutorial.md: writes its files, types its commands, and waits for the output it shows.
import assert from "node:assert/strict";
import test from "node:test";

import { blocks } from "./markdown.js";
import { Terminal } from "./terminal.js";

test("the tutorial works as written", async (t) => {
  const terminal = new Terminal(t);
  for (const { language, code, file, place } of blocks("docs/tutorial.md")) {
    if (file) {
      terminal.write(file, code);
    } else if (language === "text") {
      await terminal.await(code);
    } else {
      assert.equal(language, "sh", `${place} is not a file, a command or output`);
      for (const line of code.trim().split("\n")) {
        await terminal.type(line);
      }
    }
  }
  await terminal.stopAll();
  assert.doesNotMatch(terminal.screen, /error/);

  await terminal.type("instar run . --ticks 600");
  const endings = terminal.screen.matchAll(/^ran [36]00 ticks.*checksum (\w+)$/gm);
  const [halfway, resumed, whole] = [...endings].map(([, checksum]) => checksum);
  assert.equal(resumed, whole);
  assert.notEqual(halfway, whole);
});
