// Puts the panels into the page, and starts to follow the game.
import { listenForShortcuts } from "./commands/shortcuts.js";
import { followGame } from "./link/game.js";
import { mountHierarchy } from "./panels/hierarchy.js";
import { mountNotice } from "./panels/notice.js";
import { mountTimeline } from "./panels/timeline.js";
import { mountToolbar } from "./panels/toolbar.js";
import { link } from "./state.js";
import { byId } from "./ui/dom.js";
import { mountSplitters } from "./ui/splitters.js";
import { mountViewport } from "./viewport/viewport.js";

mountSplitters();
mountToolbar(byId("toolbar"));
mountNotice(byId("notice"));
mountHierarchy(byId("hierarchy"));
mountViewport(byId("viewport"));
mountTimeline(byId("timeline"));
listenForShortcuts();
followGame();

// These are half of the page's files, and the world can be on the screen before they are.
await new Promise((resolve) => link.listen(resolve));
import("./panels/properties.js").then((it) => it.mountProperties(byId("properties")));
import("./panels/dock.js").then((it) => it.mountDock(byId("dock")));
