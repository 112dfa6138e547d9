// The tabs below the viewport.
import { addCommand } from "../commands/commands.js";
import { fill, make } from "../ui/dom.js";
import { onKeys } from "../ui/keys.js";
import { remembered } from "../ui/signal.js";
import { Console } from "./console.js";
import { Profile } from "./profile.js";
import { Scripts } from "./scripts.js";

/**
 * @typedef {object} Pane
 * @property {HTMLElement} element
 * @property {HTMLElement} [tools] shown beside the tabs
 * @property {HTMLElement} [badge] shown in its tab
 * @property {() => void} onShown
 */

/** @param {HTMLElement} panel */
export function mountDock(panel) {
  const current = remembered(sessionStorage, "tab", "Console");
  const scripts = new Scripts();
  const log = new Console((path, line) => {
    current.set("Scripts");
    scripts.open(path, line);
  });
  /** @type {[string, Pane][]} */
  const panes = Object.entries({ Console: log, Profile: new Profile(), Scripts: scripts });

  /** @type {HTMLElement[]} */
  const tabs = panes.map(([name, pane], index) => {
    const show = () => current.set(name);
    const tab = make("button", { role: "tab", class: "tab", onclick: show }, name, pane.badge);
    onKeys(tab, { ArrowLeft: -1, ArrowRight: 1 }, (step) => {
      const next = tabs[(index + step + tabs.length) % tabs.length];
      next.click();
      next.focus();
    });
    addCommand(`Show the ${name.toLowerCase()}`, [`Alt+${index + 1}`], show);
    current.watch((shown) => {
      tab.ariaSelected = String(shown === name);
      tab.tabIndex = shown === name ? 0 : -1;
      pane.element.hidden = shown !== name;
      pane.tools?.toggleAttribute("hidden", shown !== name);
      if (shown === name) {
        pane.onShown();
      }
    });
    return tab;
  });
  const tools = panes.map(([, pane]) => pane.tools);
  const header = make("header", {}, make("div", { role: "tablist" }, ...tabs), ...tools);
  fill(panel, header, ...panes.map(([, pane]) => pane.element));
}
