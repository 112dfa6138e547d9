/**
 * A value that tells its watchers when it is replaced.
 * @template T
 */
export class Signal {
  /** @type {((value: T) => void)[]} */
  #watchers = [];

  /** @param {T} value */
  constructor(value) {
    this.value = value;
  }

  /** @param {T} value */
  set(value) {
    if (value !== this.value) {
      this.value = value;
      this.#watchers.forEach((watcher) => watcher(value));
    }
  }

  /** @param {(value: T) => void} watcher called for each later value */
  listen(watcher) {
    this.#watchers.push(watcher);
  }

  /** @param {(value: T) => void} watcher called now, too */
  watch(watcher) {
    this.listen(watcher);
    watcher(this.value);
  }
}

/**
 * A signal that outlasts a reload of the page.
 * @template T
 * @param {Storage} storage
 * @param {string} name
 * @param {T} first
 * @returns {Signal<T>}
 */
export function remembered(storage, name, first) {
  const key = `instar.${name}`;
  const signal = new Signal(first);
  try {
    signal.set(JSON.parse(storage.getItem(key) ?? "null") ?? first);
  } catch {
    // Another program had this address before, and left something else.
  }
  signal.listen((value) => storage.setItem(key, JSON.stringify(value)));
  return signal;
}
