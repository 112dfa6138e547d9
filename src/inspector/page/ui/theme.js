// Light or dark: the system's choice until the user makes one.
import { Signal, remembered } from "./signal.js";

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const chosen = remembered(localStorage, "theme", "");

export const theme = new Signal("");

/** @type {Map<string, string>} */
const colors = new Map();

function apply() {
  const name = chosen.value || (prefersDark.matches ? "dark" : "light");
  document.documentElement.dataset.theme = name;
  colors.clear();
  theme.set(name);
}

chosen.watch(apply);
prefersDark.addEventListener("change", apply);

export const toggleTheme = () => chosen.set(theme.value === "dark" ? "light" : "dark");

/**
 * A variable of theme.css, for drawing on a canvas.
 * @param {string} name
 */
export function themed(name) {
  const color =
    colors.get(name) ?? getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
  colors.set(name, color);
  return color;
}
