// The token that every call needs. It arrives after the "#" of the link, which no server sees.
import { remembered } from "../ui/signal.js";

export const token = remembered(sessionStorage, "token", "");

/** Unlocks the token of the game's next run. It is never stored, and never sent. */
let restartKey = "";

/** @param {string} text a link, or a token alone */
export function takeToken(text) {
  const found = /(?:^|token=)([0-9a-f]{32})\b/.exec(text.trim());
  if (found) {
    token.set(found[1]);
  }
  return !!found;
}

/** @param {string} key */
export function keepRestartKey(key) {
  restartKey = key;
}

/**
 * A restarted game sends its new token with each refusal, under the key that the last run gave out.
 * @param {Response} refusal
 */
export function takeSealedToken(refusal) {
  const sealed = refusal.headers.get("Instar-Sealed-Token");
  if (!sealed || !restartKey) {
    return false;
  }
  const digits = [...sealed].map((digit, i) => parseInt(digit, 16) ^ parseInt(restartKey[i], 16));
  restartKey = "";
  return takeToken(digits.map((digit) => digit.toString(16)).join(""));
}

// Keeps the token out of the address bar, and so out of screenshots and bookmarks.
function readAddress() {
  if (takeToken(location.hash)) {
    history.replaceState(null, "", location.pathname);
  }
}

readAddress();
addEventListener("hashchange", readAddress);
