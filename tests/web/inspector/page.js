// The inspector's page in Chromium, with the words that a user would use for its parts.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after } from "node:test";
import { chromium } from "playwright-core";
import { Game, PATIENCE } from "./game.js";

const FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--disable-background-networking",
  "--disable-component-update",
];
const PIXELS_FOR_A_UNIT = 8; // in a new page's viewport

function findChromium() {
  const found = process.env.PATH.split(path.delimiter)
    .flatMap((folder) => ["chromium", "chromium-browser"].map((name) => path.join(folder, name)))
    .find((file) => fs.existsSync(file));
  assert.ok(process.env.CHROMIUM ?? found, "put chromium on the PATH, or name it in CHROMIUM");
  return process.env.CHROMIUM ?? found;
}

const browser = await chromium.launch({ executablePath: findChromium(), args: FLAGS });
after(() => browser.close());

export class Inspector {
  /** The test fails if the page throws, breaks its security policy or asks another origin. */
  static async beginOpening(test, game, link = game.link) {
    const context = await browser.newContext({ viewport: { width: 1400, height: 1000 } });
    const page = await context.newPage();
    const faults = [];
    page.setDefaultTimeout(PATIENCE);
    page.on("pageerror", (error) => faults.push(error.stack || String(error)));
    page.on(
      "console",
      (line) => /Content Security|Trusted/.test(line.text()) && faults.push(line.text()),
    );
    page.on("request", (sent) => sent.url().startsWith(game.origin) || faults.push(sent.url()));
    test.after(async () => {
      await context.close();
      assert.deepEqual(faults, []);
    });
    await page.goto(link);
    return Object.assign(new Inspector(), { page });
  }

  /** Waits for the panels that load last, since their imports fail if the game stops first. */
  static async open(test, game, link) {
    const inspector = await Inspector.beginOpening(test, game, link);
    for (const panel of ["#properties", "#dock"]) {
      await inspector.page.locator(`${panel}:not(:empty)`).waitFor({ state: "attached" });
    }
    return inspector;
  }

  row(name) {
    return this.page
      .getByRole("treeitem")
      .filter({ has: this.page.getByText(name, { exact: true }) });
  }

  /** The hierarchy's objects, each indented by its depth. */
  outline() {
    return this.page
      .locator(".row:not(.scene)")
      .evaluateAll((rows) =>
        rows.map((row) => " ".repeat(Math.max(row.ariaLevel - 2, 0)) + row.textContent),
      );
  }

  async select(name) {
    await this.row(name).click();
    await this.page.waitForFunction(
      (wanted) => document.querySelector("[aria-label=Name]")?.value === wanted,
      name,
    );
  }

  labelled(label) {
    return this.page.getByLabel(label, { exact: true });
  }

  field(name) {
    return this.page.locator(`[data-field="${name}"]`);
  }

  async enter(label, text) {
    await this.labelled(label).fill(text);
    await this.page.keyboard.press("Enter");
  }

  choose(label) {
    return this.page
      .getByRole("dialog")
      .getByRole("option")
      .getByText(label, { exact: true })
      .click();
  }

  async menu(subject, label) {
    await this.labelled(`Actions for ${subject}`).click();
    await this.choose(label);
  }

  shows(text) {
    return this.page.getByText(text).first().waitFor();
  }

  isInMode(mode) {
    return this.page.locator("#mode").getByText(mode).waitFor();
  }

  /** The point of the window that lies at these shares of an element's width and height. */
  async pointIn(locator, across, down) {
    await locator.scrollIntoViewIfNeeded();
    const { x, y, width, height } = await locator.boundingBox();
    return [x + width * across, y + height * down];
  }

  async pointOfWorld(x, y) {
    const [left, top] = await this.pointIn(this.labelled("World"), 0.5, 0.5);
    return [left + x * PIXELS_FOR_A_UNIT, top - y * PIXELS_FOR_A_UNIT];
  }

  /** The red, green and blue that the viewport has drawn at a point of the window. */
  pixelAt(point) {
    return this.labelled("World").evaluate((canvas, [x, y]) => {
      const { left, top } = canvas.getBoundingClientRect();
      return [
        ...canvas
          .getContext("2d")
          .getImageData(x - left, y - top, 1, 1)
          .data.slice(0, 3),
      ];
    }, point);
  }

  /** How many of the viewport's pixels have exactly this colour of the theme. */
  countPixels(name) {
    return this.labelled("World").evaluate((canvas, variable) => {
      const hex = getComputedStyle(canvas).getPropertyValue(variable);
      const wanted = [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      let count = 0;
      for (let at = 0; at < data.length; at += 4) {
        count += wanted.every((part, index) => data[at + index] === part);
      }
      return count;
    }, `--${name}`);
  }

  async drag(from, to) {
    const { mouse } = this.page;
    await mouse.move(...from);
    await mouse.down();
    await mouse.move(...to, { steps: 6 });
    await mouse.up();
  }
}

export async function openPlaying(test, options) {
  const game = await Game.open(test, options);
  const inspector = await Inspector.open(test, game);
  await inspector.isInMode("Playing");
  return { game, inspector, page: inspector.page };
}

export async function openEditing(test, selected) {
  const game = await Game.open(test);
  await game.call("play_stop");
  const inspector = await Inspector.open(test, game);
  await inspector.isInMode("Editing");
  if (selected) {
    await inspector.select(selected);
  }
  return { game, inspector, page: inspector.page };
}
