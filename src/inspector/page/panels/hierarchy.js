// The tree of objects. Only the rows in sight are asked for and built, however many there are.
import { addCommand, asChoice, commandButton, named } from "../commands/commands.js";
import { shortcutOf } from "../commands/shortcuts.js";
import { ask } from "../link/connection.js";
import { Feed } from "../link/feed.js";
import { run, selection } from "../state.js";
import { fill, make, setText } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { clamp, counted } from "../ui/numbers.js";
import { atPointer, showMenu } from "../ui/picker.js";
import { dragRow } from "./hierarchy_drag.js";
import { ROW_HEIGHT, RowView } from "./hierarchy_row.js";

/** @import { Row } from "../link/shapes.js" */

const SPARE_ROWS = 20; // above and below what is in sight
const TALLEST = 8e6; // pixels; browsers stop somewhat beyond, so a longer list scrolls faster
const MENU = [named.create, named.createChild, named.place];
const OBJECT_MENU = [named.duplicate, named.makePrefab, named.delete];

async function selectParent() {
  const place = await ask("page_place", { object: selection.value }).catch(() => null);
  selection.set(place?.parent ?? selection.value);
}

export class Hierarchy {
  /** @type {Set<string>} */
  open = new Set();
  /** @type {Set<number>} */
  closedScenes = new Set();
  /** @type {RowView[]} */
  views = [];
  /** @type {Row[]} */
  rows = [];
  first = 0;
  total = 0;
  toReveal = selection.value;
  /** While the pointer is down the rows stand still, so that what was aimed at is what is hit. */
  isHeld = false;

  search = make("input", {
    type: "text",
    placeholder: "Search",
    "aria-label": "Search objects",
    title: "By name or id, or by component as in t:Shape",
    spellcheck: "false",
  });
  list = make("div", "rows");
  extent = make("div", "extent", this.list);
  tree = make("div", { class: "tree", role: "tree", tabindex: 0 }, this.extent);
  summary = make("footer");
  feed = new Feed({ every: 300, update: (feed) => this.update(feed) });

  /** Rows for each row's height that is scrolled. */
  get gearing() {
    const sight = this.tree.clientHeight;
    return Math.max(1, (this.total * ROW_HEIGHT - sight) / (TALLEST - sight));
  }

  get topRow() {
    return (this.tree.scrollTop * this.gearing) / ROW_HEIGHT;
  }

  /** @param {Feed} feed */
  async update(feed) {
    const reveal = this.toReveal;
    const result = await feed.ask("page_rows", {
      first: Math.max(0, Math.floor(this.topRow) - SPARE_ROWS),
      count: Math.ceil(this.tree.clientHeight / ROW_HEIGHT) + 2 * SPARE_ROWS,
      search: this.search.value.trim(),
      open: [...this.open],
      closed_scenes: [...this.closedScenes],
      reveal: reveal || undefined,
    });
    if (this.isHeld && result.first === this.first) {
      return;
    }
    Object.assign(this, { rows: result.rows, first: result.first, total: result.total });
    this.extent.style.height = `${Math.min(this.total * ROW_HEIGHT, TALLEST)}px`;
    if (reveal && reveal === this.toReveal) {
      this.toReveal = "";
      this.reveal(result.revealed);
    }
    const isSearch = this.search.value.trim() !== "";
    setText(
      this.summary,
      `${isSearch ? `${result.total} of ` : ""}${counted(result.objects, "object")}`,
    );
    this.draw();
  }

  /** @param {{ row: number, scene: number, ancestors: string[] }} [revealed] */
  reveal(revealed) {
    if (revealed) {
      revealed.ancestors.forEach((id) => this.open.add(id));
      this.closedScenes.delete(revealed.scene);
      this.scrollTo(revealed.row);
    }
  }

  /** @param {number} row */
  scrollTo(row) {
    const top = clamp(this.topRow, row + 1 - this.tree.clientHeight / ROW_HEIGHT, row);
    this.tree.scrollTop = (top * ROW_HEIGHT) / this.gearing;
  }

  draw() {
    const offset = this.tree.scrollTop + (this.first - this.topRow) * ROW_HEIGHT;
    this.list.style.transform = `translateY(${offset}px)`;
    while (this.views.length < this.rows.length) {
      this.views.push(new RowView());
      this.list.append(this.views[this.views.length - 1].element);
    }
    this.views.splice(this.rows.length).forEach((view) => view.element.remove());
    this.views.forEach((view, index) => view.show(this.rows[index]));
  }

  /** @param {EventTarget | null} target */
  viewAt(target) {
    return this.views.find((view) => target instanceof Node && view.element.contains(target));
  }

  /**
   * @param {Row} row
   * @param {boolean} isOpen
   */
  setOpen({ id, scene }, isOpen) {
    if (id) {
      this.open[isOpen ? "add" : "delete"](id);
    } else {
      this.closedScenes[isOpen ? "delete" : "add"](scene ?? 0);
    }
    this.feed.refresh();
  }

  /** @param {PointerEvent} event */
  onPointerDown(event) {
    const row = this.viewAt(event.target)?.row;
    if (!row || event.button !== 0) {
      return;
    }
    if (!row.id || (row.children && /** @type {Element} */ (event.target).closest(".twisty"))) {
      this.setOpen(row, !row.open);
    } else {
      dragRow(this, row, event);
    }
  }

  /** @param {MouseEvent} event */
  onMenu(event) {
    event.preventDefault();
    selection.set(this.viewAt(event.target)?.row.id ?? "");
    showMenu(atPointer(event), [...MENU, ...OBJECT_MENU].map(asChoice));
  }

  /** @param {number} step */
  selectNeighbour(step) {
    const at = this.rows.findIndex((row) => row.id === selection.value);
    const from = at >= 0 ? at : Math.floor(this.topRow) - this.first - step;
    const ahead = step > 0 ? this.rows.slice(from + 1) : this.rows.slice(0, from).reverse();
    selection.set(ahead.find((row) => row.id)?.id ?? selection.value);
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const row = this.rows.find((each) => each.id === selection.value);
    /** @type {Record<string, () => unknown>} */
    const actions = {
      ArrowDown: () => this.selectNeighbour(1),
      ArrowUp: () => this.selectNeighbour(-1),
      ArrowRight: () => row?.children && this.setOpen(row, true),
      ArrowLeft: () => (row?.open ? this.setOpen(row, false) : selectParent()),
    };
    const action = actions[shortcutOf(event)];
    if (action) {
      event.preventDefault();
      action();
    }
  }

  /** @param {KeyboardEvent} event */
  onSearchKey(event) {
    if (event.key === "Escape") {
      this.search.value = "";
      this.onSelection();
      this.tree.focus();
    } else if (event.key === "Enter" || event.key === "ArrowDown") {
      event.preventDefault();
      selection.set(this.rows.find((row) => row.id)?.id ?? selection.value);
      this.tree.focus();
    }
  }

  onSelection() {
    this.toReveal = selection.value;
    this.draw();
    this.feed.refresh();
  }
}

/** @param {HTMLElement} panel */
export function mountHierarchy(panel) {
  const hierarchy = new Hierarchy();
  const { search, tree, summary, feed } = hierarchy;
  const box = make("label", "search", icon("search"), search);
  fill(panel, make("header", {}, box, commandButton(named.create, "plus")), tree, summary);

  search.addEventListener("input", () => {
    tree.scrollTop = 0;
    feed.refresh();
  });
  search.addEventListener("keydown", (event) => hierarchy.onSearchKey(event));
  tree.addEventListener("scroll", () => feed.refresh());
  tree.addEventListener("pointerdown", (event) => hierarchy.onPointerDown(event));
  tree.addEventListener("contextmenu", (event) => hierarchy.onMenu(event));
  tree.addEventListener("keydown", (event) => hierarchy.onKey(event));
  selection.listen(() => hierarchy.onSelection());
  run.listen(() => hierarchy.onSelection());
  addCommand("Search objects", ["/"], () => search.select());
}
