// The tree of objects. Only the rows in sight are asked for and built, however many there are.
import { addCommand, asChoice, commandButton, named } from "../commands/commands.js";
import { ask } from "../link/connection.js";
import { Feed } from "../link/feed.js";
import { run, selection } from "../state.js";
import { fill, make, setText } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { onKeys } from "../ui/keys.js";
import { clamp, counted } from "../ui/numbers.js";
import { atPointer, showMenu } from "../ui/picker.js";
import { dragRow } from "./hierarchy_drag.js";
import { ROW_HEIGHT, RowView } from "./hierarchy_row.js";

/** @import { Row } from "../link/shapes.js" */

const SPARE_ROWS = 20; // above and below what is in sight
const TALLEST = 8e6; // pixels; browsers stop somewhat beyond, so a longer list scrolls faster

/** @param {import("../ui/picker.js").Place} place */
function showObjectMenu(place) {
  const { create, createChild, duplicate, makePrefab } = named;
  const offered = [create, createChild, named.place, duplicate, makePrefab, named.delete];
  showMenu(place, offered.map(asChoice));
}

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
  /** @type {{ pick: (objects: Row[]) => Row | undefined } | null} selects among the next rows */
  toSelect = null;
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
  tree = make(
    "div",
    { class: "tree", role: "tree", "aria-label": "Objects", tabindex: 0 },
    this.extent,
  );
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
    const { toReveal: reveal, toSelect } = this;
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
    if (toSelect && toSelect === this.toSelect) {
      this.toSelect = null;
      selection.set(toSelect.pick(this.rows.filter((row) => row.id))?.id ?? selection.value);
    }
    const isSearch = this.search.value.trim() !== "";
    setText(
      this.summary,
      `${isSearch ? `${result.total.toLocaleString("en")} of ` : ""}${counted(result.objects, "object")}`,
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
    this.tree.setAttribute("aria-activedescendant", this.selectedView?.element.id ?? "");
  }

  get selectedView() {
    return this.views.find((view) => view.row.id === selection.value);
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
    showObjectMenu(atPointer(event));
  }

  /** @param {number} step */
  selectNeighbour(step) {
    const at = this.rows.findIndex((row) => row.id === selection.value);
    const from = at >= 0 ? at : Math.floor(this.topRow) - this.first - step;
    const ahead = step > 0 ? this.rows.slice(from + 1) : this.rows.slice(0, from).reverse();
    selection.set(ahead.find((row) => row.id)?.id ?? selection.value);
  }

  /**
   * Goes to an end of the list, whose rows may not be here yet.
   * @param {0 | -1} end
   */
  selectEnd(end) {
    this.tree.scrollTop = end === 0 ? 0 : this.tree.scrollHeight;
    this.tree.focus();
    this.toReveal = "";
    this.toSelect = { pick: (objects) => objects.at(end) };
    this.feed.refresh();
  }

  listenForKeys() {
    const row = () => this.selectedView?.row ?? { name: "" };
    const menu = () =>
      showObjectMenu((this.selectedView?.element ?? this.search).getBoundingClientRect());
    onKeys(this.tree, {
      ArrowDown: () => this.selectNeighbour(1),
      ArrowUp: () => this.selectNeighbour(-1),
      ArrowRight: () => row().children && this.setOpen(row(), true),
      ArrowLeft: () => (row().open ? this.setOpen(row(), false) : selectParent()),
      Home: () => this.selectEnd(0),
      End: () => this.selectEnd(-1),
      ContextMenu: menu,
      "Shift+F10": menu,
    });
    onKeys(this.search, {
      Enter: () => this.selectEnd(0),
      ArrowDown: () => this.selectEnd(0),
      Escape: () => {
        this.search.value = "";
        this.onSelection();
        this.tree.focus();
      },
    });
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
  tree.addEventListener("scroll", () => feed.refresh());
  tree.addEventListener("pointerdown", (event) => hierarchy.onPointerDown(event));
  tree.addEventListener("contextmenu", (event) => hierarchy.onMenu(event));
  hierarchy.listenForKeys();
  selection.listen(() => hierarchy.onSelection());
  run.listen(() => hierarchy.onSelection());
  addCommand("Search objects", ["/"], () => search.select());
}
