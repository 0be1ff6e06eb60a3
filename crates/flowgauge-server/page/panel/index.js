// The side panel: the details of what is selected, or else an overview of the run.

import { byId, h, render } from "../lib/dom.js";
import { linkPanel } from "./link.js";
import { operatorPanel } from "./operator.js";
import { overview } from "./overview.js";
import { panelHead } from "./parts.js";
import { scopePanel } from "./scope.js";

/** @import { Scene } from "../data/scene.js" */

const panel = byId("panel");
let shown = "";

/** @param {Scene} scene */
export function drawPanel(scene) {
  const key = JSON.stringify(scene.view.selection);
  const hadFocus = panel.contains(document.activeElement);
  render(panel, h("div", { key }, content(scene)));
  if (key === shown) return;
  shown = key;
  panel.scrollTop = 0;
  if (hadFocus) panel.focus();
}

/** @param {Scene} scene */
function content(scene) {
  const { graph } = scene;
  const { selection } = scene.view;
  if (!selection) return overview(scene);
  if ("link" in selection) {
    const exists = graph.findLink(selection.link) !== undefined;
    return exists ? linkPanel(scene, selection.link) : missing(graph.nameOfLink(selection.link));
  }
  const item = graph.findItem(selection);
  if (item === undefined)
    return missing("scope" in selection ? selection.scope : selection.operator);
  return graph.isScope(item) ? scopePanel(scene, item) : operatorPanel(scene, item);
}

/** @param {string} name */
function missing(name) {
  return panelHead(null, name, "It is not part of the run at this moment.");
}
