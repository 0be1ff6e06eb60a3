// The workflow status page. It shows what the server says, and computes no score, rule or forecast.
//
// data/    the state, and the traffic with the server
// graph/   the stage on which the graph is drawn, with its camera and its controls
// layers/  what can be shown on the graph, one layer to a file
// panel/   the side panel
// views/   the other parts of the screen
// lib/     what knows nothing of the state

import { openOnCause, select } from "./data/actions.js";
import { followAddress, staysWithRun } from "./data/address.js";
import { currentScene } from "./data/scene.js";
import { followSettings } from "./data/settings.js";
import { isSilent } from "./data/silence.js";
import { connect, request } from "./data/socket.js";
import { onChange, setState, state } from "./data/state.js";
import { drawControls } from "./graph/controls.js";
import { listenToStage, settleFocus } from "./graph/input.js";
import { drawStage, stageHasSize } from "./graph/stage.js";
import { drawTooltip } from "./graph/tooltip.js";
import { byId } from "./lib/dom.js";
import { drawPanel } from "./panel/index.js";
import { drawHeader } from "./views/header.js";
import { listenOutsideMenus } from "./views/menu.js";
import { drawEmpty, drawNotices } from "./views/notices.js";
import { drawRuns } from "./views/runs.js";
import { drawTable } from "./views/table.js";
import { followTheme } from "./views/theme.js";
import { drawTimeline } from "./views/timeline.js";
import { drawVerdict } from "./views/verdict.js";

/** @type {import("./data/scene.js").Scene | null} */
let scene = null;

/** What the page looks at, in the form of `View` in src/page/view.rs. */
function wanted() {
  const { run, at, selection, scopes } = state.view;
  const removed = scene?.frame.run.id === run ? scene.changes?.removed : undefined;
  return { run, follow: !staysWithRun(), at, selection, scopes, removed };
}

function draw() {
  scene = currentScene();
  // A canvas makes the browser lay out all that has changed before it, so the stage goes first.
  const stageFirst = stageHasSize() && !byId("workspace").hidden;
  if (scene && stageFirst) drawStage(scene);
  document.body.dataset.connection = isSilent(scene) ? "silent" : state.connection;
  byId("workspace").hidden = !scene;
  drawHeader(scene);
  drawNotices(scene);
  drawEmpty(!scene);
  drawRuns();
  if (!scene) return;
  drawVerdict(scene);
  drawControls(scene);
  drawTimeline(scene);
  drawTable(scene);
  drawPanel(scene);
  if (!stageFirst) drawStage(scene);
  drawTooltip(scene);
  settleFocus();
  openOnCause(scene);
}

/** @param {KeyboardEvent} event */
function press(event) {
  const target = /** @type {Element} */ (event.target);
  if (target.closest("dialog") || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "/" && target.id !== "search") {
    event.preventDefault();
    document.getElementById("search")?.focus();
  } else if (event.key === "Escape" && state.menu) {
    byId(`${state.menu}-button`).focus();
    setState({ menu: null });
  } else if (event.key === "Escape") {
    if (state.search) setState({ search: "" });
    else select(null);
  }
}

onChange(() => {
  draw();
  request(wanted());
});
followAddress();
connect(wanted);
followSettings();
followTheme();
listenToStage();
listenOutsideMenus();
addEventListener("keydown", press);
