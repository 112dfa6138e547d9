// Says so when the game cannot be reached. Everything else stays as it was, to carry on from.
import { takeToken } from "../link/token.js";
import { link } from "../state.js";
import { fill, make } from "../ui/dom.js";

const LOST = "The game is not running. This page carries on when it starts again.";
const LOCKED = "This page needs the link that the game printed when it started.";

/** @param {HTMLElement} notice */
export function mountNotice(notice) {
  const input = make("input", { type: "text", placeholder: "Paste it here", "aria-label": "Link" });
  input.addEventListener("input", () => takeToken(input.value) && (input.value = ""));
  link.watch((state) => {
    notice.hidden = state !== "lost" && state !== "locked";
    fill(notice, state === "lost" ? LOST : LOCKED, state === "locked" && input);
  });
}
