// Reads the manual's pages.
import fs from "node:fs";
import path from "node:path";

export const ROOT = process.env.SOURCE_ROOT;

const FENCE = /^```(\w*)\n(.*?)^```$/gms;

export function pages() {
  const manual = fs.readdirSync(path.join(ROOT, "docs")).filter((name) => name.endsWith(".md"));
  return ["README.md", ...manual.map((name) => `docs/${name}`)];
}

export const read = (page) => fs.readFileSync(path.join(ROOT, page), "utf8");

export const prose = (page) => read(page).replace(FENCE, "");

/** A block's `file` is the path in backticks that ends the sentence before it, if there is one. */
export function blocks(page) {
  const text = read(page);
  return [...text.matchAll(FENCE)].map(({ 1: language, 2: code, index }) => ({
    language,
    code,
    file: /`([\w/.]+\.\w+)`:\n\n$/.exec(text.slice(0, index))?.[1],
    place: `${page}:${text.slice(0, index).split("\n").length}`,
  }));
}

/** The fragments that lead to a page's headings. */
export function anchors(page) {
  return [...prose(page).matchAll(/^#+ (.*)$/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}
