// Builds elements. Text only ever becomes a text node or an attribute, never markup.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Record<string, any>} [attributes] a string is the class; "onclick" is a listener
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  const given = typeof attributes === "string" ? { class: attributes } : attributes;
  for (const [name, value] of Object.entries(given)) {
    if (typeof value === "function") {
      element.addEventListener(name.slice("on".length), value);
    } else if (value !== undefined && value !== false) {
      element.setAttribute(name, value === true ? "" : String(value));
    }
  }
  fill(element, ...children);
  return element;
}

/**
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.filter((child) => typeof child === "string" || !!child));
}

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * Leaves equal text alone, so that a selection in it lasts.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) {
    element.textContent = text;
  }
}

let idsMade = 0;

/** For the attributes by which one element names another to a screen reader. */
export const newId = () => `id${++idsMade}`;

/** @param {EventTarget | null} target */
export function takesText(target) {
  return target instanceof Element && target.matches("textarea, input[type=text]");
}

/**
 * Keeps one view for each key among the container's children, in order. A view that stays is not
 * rebuilt, so its focus and its half-typed text last.
 * @template {{ element: HTMLElement }} View
 * @param {HTMLElement} container
 * @param {Map<string, View>} views
 * @param {string[]} keys
 * @param {(index: number) => View} create
 * @returns {View[]}
 */
export function reconcile(container, views, keys, create) {
  const wanted = new Set(keys);
  for (const [key, view] of views) {
    if (!wanted.has(key)) {
      views.delete(key);
      view.element.remove();
    }
  }
  let next = container.firstElementChild;
  return keys.map((key, index) => {
    const view = views.get(key) ?? create(index);
    views.set(key, view);
    if (view.element === next) {
      next = next.nextElementSibling;
    } else {
      container.insertBefore(view.element, next);
    }
    return view;
  });
}
