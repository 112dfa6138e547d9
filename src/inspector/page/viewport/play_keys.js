// Hands the game the keys that its buttons and axes name, while the viewport has the focus.
import { change } from "../link/changes.js";
import { post } from "../link/connection.js";
import { isRunning, status } from "../state.js";
import { fill, make } from "../ui/dom.js";

/** As instar_input_set_key compares names. */
const plainName = (/** @type {string} */ key) =>
  key
    .toLowerCase()
    .replaceAll(" ", "")
    .replace(/^(key|digit|arrow)(?=.)/, "");

/** @returns {{ name: string, keys: string[] }[]} */
function bindings() {
  const { buttons = [], axes = [] } = status.value.input ?? {};
  const lists = [...axes, ...buttons].map(({ name, keys, negative_keys, positive_keys }) => {
    const named = [keys, negative_keys, positive_keys].flatMap((list) => list?.split(",") ?? []);
    return { name, keys: named.map((key) => key.trim()).filter(Boolean) };
  });
  return lists.filter(({ keys }) => keys.length > 0);
}

/** @param {string} code */
const isBound = (code) =>
  bindings().some(({ keys }) => keys.map(plainName).includes(plainName(code)));

const ARROWS = new Map(Object.entries({ left: "←", right: "→", up: "↑", down: "↓" }));

/** Lists the game's keys while it plays. */
export function keysHint() {
  const hint = make("span", "note keys");
  const cap = (/** @type {string} */ key) => make("kbd", {}, ARROWS.get(plainName(key)) ?? key);
  let shown = "";
  status.watch(() => {
    const all = isRunning() ? bindings() : [];
    if (JSON.stringify(all) !== shown) {
      shown = JSON.stringify(all);
      fill(hint, ...all.map(({ name, keys }) => make("span", {}, name, ...keys.map(cap))));
    }
  });
  return hint;
}

/** @param {HTMLElement} element */
export function listenForPlayKeys(element) {
  /** @type {Set<string>} */
  const held = new Set();
  // The notice says it when the game has gone.
  const send = (/** @type {Record<string, boolean>} */ keys) =>
    change("input_send", { keys }).catch(() => {});

  function releaseAll() {
    const keys = Object.fromEntries([...held].map((code) => [code, false]));
    held.clear();
    return keys;
  }

  element.addEventListener("keydown", (event) => {
    const isShortcut = event.metaKey || (event.ctrlKey && !event.code.startsWith("Control"));
    if (isRunning() && !isShortcut && isBound(event.code)) {
      event.preventDefault();
      if (!held.has(event.code)) {
        held.add(event.code);
        send({ [event.code]: true });
      }
    }
  });
  element.addEventListener("keyup", ({ code }) => held.delete(code) && send({ [code]: false }));
  element.addEventListener("blur", () => held.size > 0 && send(releaseAll()));
  addEventListener("pagehide", () => {
    if (held.size > 0) {
      post("api/tools/input_send", { keys: releaseAll() }, { keepalive: true }).catch(() => {});
    }
  });
}
