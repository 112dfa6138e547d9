// Follows the game's status and its component types, across reloads and restarts.
import { link, run, status, types } from "../state.js";
import { askAll } from "./connection.js";
import { Feed } from "./feed.js";
import { keepRestartKey, token } from "./token.js";

let typesVersion = "";

/** @param {Feed} feed */
async function update(feed) {
  const [pulse, latest] = await Promise.all([feed.ask("page_pulse"), feed.ask("editor_status")]);
  keepRestartKey(pulse.restart_key);
  run.set(pulse.run);
  status.set(latest);
  link.set("open");
  const version = `${pulse.run} ${pulse.types_version}`;
  if (version !== typesVersion) {
    const listed = await askAll("component_types", "types", { no_schema: true });
    types.set(new Map(listed.map((type) => [type.name, type])));
    typesVersion = version;
  }
}

export function followGame() {
  const feed = new Feed({ every: 200, update, probes: true });
  token.listen(() => feed.refresh());
}
