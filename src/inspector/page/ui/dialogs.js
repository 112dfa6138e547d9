// Passing messages, and questions that wait for an answer.
import { byId, make } from "./dom.js";

const TOAST_MILLISECONDS = { info: 2500, error: 8000 };

/**
 * @param {string} text
 * @param {"info" | "error"} [level]
 */
export function toast(text, level = "info") {
  const element = make("div", { class: `toast ${level}`, onclick: () => element.remove() }, text);
  byId("toasts").replaceChildren(element);
  setTimeout(() => element.remove(), TOAST_MILLISECONDS[level]);
}

/**
 * @param {string} title
 * @param {import("./dom.js").Child} content
 * @param {string} [action] the label of the button that says yes
 * @returns {Promise<boolean>}
 */
export function showDialog(title, content, action) {
  const cancel = () => dialog.close();
  const buttons = make(
    "footer",
    {},
    make("button", { type: "button", onclick: cancel }, action ? "Cancel" : "Close"),
    action && make("button", { class: "primary", value: "yes" }, action),
  );
  const form = make("form", { method: "dialog" }, make("h2", {}, title), content, buttons);
  const dialog = make("dialog", { class: "question", "aria-label": title }, form);
  document.body.appendChild(dialog).showModal();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    }),
  );
}

/**
 * @param {string} title
 * @param {string} action
 * @param {string} suggestion
 * @returns {Promise<string>} empty if cancelled
 */
export async function askForText(title, action, suggestion) {
  const input = make("input", { type: "text", value: suggestion, "aria-label": title });
  const answer = showDialog(title, input, action);
  input.select();
  return (await answer) ? input.value.trim() : "";
}
