// The game's log: prints, script errors and migration reports.
import { Feed } from "../link/feed.js";
import { run, status } from "../state.js";
import { make, setText } from "../ui/dom.js";
import { iconButton } from "../ui/icons.js";

/** @import { LogEntry } from "../link/shapes.js" */
/** @typedef {(path: string, line: number) => void} Opener */

const MOST_LINES = 1000;
const KINDS = ["error", "warning", "migration"]; // which the filter knows by name
const SCRIPT_PLACE = /(scripts\/[^\s:"']+\.luau?:\d+)/;

/**
 * The text, with each place in a script as a link to it.
 * @param {string} text
 * @param {Opener} open
 */
export function withLinks(text, open) {
  return text.split(SCRIPT_PLACE).map((piece, index) => {
    const [path, line] = piece.split(":");
    const onclick = () => open(path, Number(line));
    return index % 2 === 0 ? piece : make("button", { class: "link", onclick }, piece);
  });
}

export class Console {
  element = make("div", {
    class: "log",
    role: "log",
    "aria-label": "Console",
    "data-empty": "Nothing has been logged.",
  });
  badge = make("span", "badge");
  filter = make("input", { type: "text", placeholder: "Filter", "aria-label": "Filter the log" });
  tools = make(
    "div",
    "tools",
    this.filter,
    iconButton("trash", "Clear the log", () => this.clear()),
  );
  after = 0;
  errors = 0;
  /** @type {{ text: string, times: number, count: HTMLElement } | null} */
  latest = null;

  /** @param {Opener} openScript */
  constructor(openScript) {
    this.openScript = openScript;
    new Feed({ every: 400, update: (feed) => this.update(feed) });
    this.filter.addEventListener("input", () => {
      this.element.querySelectorAll("div").forEach((line) => this.applyFilter(line));
    });
    run.listen(() => this.beginRun());
  }

  onShown() {
    this.element.scrollTop = this.element.scrollHeight;
  }

  beginRun() {
    if (this.after > 0) {
      const text = "The game was started again.";
      this.add({ sequence: 0, level: "info", kind: "restart", tick: status.value.tick, text });
    }
    this.after = 0;
  }

  clear() {
    this.element.replaceChildren();
    this.latest = null;
    this.errors = 0;
    setText(this.badge, "");
  }

  /** @param {Feed} feed */
  async update(feed) {
    const askedIn = run.value;
    const result = await feed.ask("page_log", { after: this.after });
    if (askedIn !== run.value || result.entries.length === 0) {
      return;
    }
    const { element } = this;
    const isAtEnd = element.scrollHeight - element.scrollTop - element.clientHeight < 20;
    for (const entry of result.entries) {
      this.add(entry);
      this.after = entry.sequence;
    }
    while (element.childElementCount > MOST_LINES) {
      element.firstElementChild?.remove();
    }
    if (isAtEnd) {
      this.onShown();
    }
  }

  /** @param {LogEntry} entry */
  add({ level, kind, tick, text }) {
    if (this.latest?.text === text) {
      setText(this.latest.count, `×${++this.latest.times}`);
      return;
    }
    const count = make("span", "badge");
    const line = make(
      "div",
      `entry ${level} ${kind ?? ""}`,
      make("span", { class: "tick", title: "Tick" }, String(tick)),
      kind === "migration" && make("span", "tag", "migration"),
      make("span", "text", ...withLinks(text, this.openScript)),
      count,
    );
    this.latest = { text, times: 1, count };
    this.applyFilter(this.element.appendChild(line));
    if (level === "error") {
      setText(this.badge, String(++this.errors));
    }
  }

  /** @param {HTMLElement} line */
  applyFilter(line) {
    const wanted = this.filter.value.trim().toLowerCase();
    const text = line.querySelector(".text")?.textContent?.toLowerCase() ?? "";
    const isOfKind = KINDS.includes(wanted) && line.classList.contains(wanted);
    line.hidden = !isOfKind && !text.includes(wanted);
  }
}
