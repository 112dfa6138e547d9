// Puts the panels into the page, and starts to follow the game.
import { listenForShortcuts } from "./commands/shortcuts.js";
import { followGame } from "./link/game.js";
import { mountDock } from "./panels/dock.js";
import { mountHierarchy } from "./panels/hierarchy.js";
import { mountNotice } from "./panels/notice.js";
import { mountProperties } from "./panels/properties.js";
import { mountTimeline } from "./panels/timeline.js";
import { mountToolbar } from "./panels/toolbar.js";
import { byId } from "./ui/dom.js";
import { mountSplitters } from "./ui/splitters.js";
import { mountViewport } from "./viewport/viewport.js";

mountSplitters();
mountToolbar(byId("toolbar"));
mountNotice(byId("notice"));
mountHierarchy(byId("hierarchy"));
mountViewport(byId("viewport"));
mountTimeline(byId("timeline"));
mountDock(byId("dock"));
mountProperties(byId("properties"));
listenForShortcuts();
followGame();
