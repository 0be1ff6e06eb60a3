// What floats over the stage, and the line of legends under it.

import { setAllScopes } from "../data/actions.js";
import { editSetting } from "../data/settings.js";
import { state } from "../data/state.js";
import { LAYERS, activeLayers } from "../layers/index.js";
import { byId, h, render } from "../lib/dom.js";
import { clock } from "../lib/format.js";
import { iconButton } from "../lib/icons.js";
import { menu } from "../views/menu.js";
import { fit, zoomBy } from "./camera.js";
import { ZOOM_STEP } from "./input.js";
import { searchBox } from "./search.js";

/** @import { Scene } from "../data/scene.js" */
/** @import { Layer } from "../layers/index.js" */

/** @param {Scene} scene */
export function drawControls(scene) {
  const { graph } = scene;
  const caption = captionOf(scene);
  render(
    byId("controls"),
    searchBox(graph),
    caption && h("p", { class: "caption" }, caption),
    h(
      "div",
      { class: "tools" },
      graph.scopeCount > 0 &&
        h(
          "div",
          { class: "tool-group" },
          iconButton("expand", "Open all scopes", () => setAllScopes("open")),
          iconButton("collapse", "Close all scopes", () => setAllScopes("closed")),
        ),
      h(
        "div",
        { class: "tool-group" },
        iconButton("minus", "Zoom out", () => zoomBy(1 / ZOOM_STEP)),
        iconButton("plus", "Zoom in", () => zoomBy(ZOOM_STEP)),
        iconButton("fit", "Fit the graph", fit),
      ),
      menu("layers", "layers", "Layers", () => LAYERS.map((layer) => layerSection(scene, layer))),
    ),
  );
  render(
    byId("legend"),
    activeLayers(scene).map(
      ({ id, key }) => key && h("div", { key: id, class: "legend", "data-layer": id }, key(scene)),
    ),
  );
}

/**
 * Says so whenever the graph shows something other than the present.
 * @param {Scene} scene
 */
function captionOf({ graph, frame, view, ended, settings }) {
  if (graph.ids.length === 0) return "The engine has declared no operator yet";
  if (!ended && view.at !== null) return `Replay at ${clock(frame.run.elapsedSeconds)}`;
  if (!ended) return state.connection === "open" && !state.silent ? null : "Last known status";
  return view.summary && settings.layers.includes("flow")
    ? "Summary: mean pressure over the whole run"
    : "Means over the whole run";
}

/**
 * @param {Scene} scene
 * @param {Layer} layer
 */
function layerSection(scene, layer) {
  const { layers } = scene.settings;
  const on = layers.includes(layer.id);
  const onChange = () => editSetting("layers", on ? "remove" : "add", [layer.id]);
  const replaced = on && !activeLayers(scene).includes(layer);
  return h(
    "section",
    { class: "layer", "data-layer": layer.id },
    h(
      "label",
      { class: "layer-name" },
      layer.name,
      h("input", { type: "checkbox", role: "switch", checked: on, onChange }),
    ),
    replaced && h("p", { class: "note" }, "The comparison colours the graph while it lasts."),
    h("div", { class: "legend" }, layer.legend(scene)),
    on && layer.controls?.(scene),
  );
}
