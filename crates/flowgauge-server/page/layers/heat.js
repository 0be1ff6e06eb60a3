// The server's heat scores, from cold to hot.

import { previewSettings, saveSettings } from "../data/settings.js";
import { scale } from "../lib/colors.js";
import { h } from "../lib/dom.js";
import { known } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { entry, swatch } from "./legend.js";

/** @import { Scene } from "../data/scene.js" */
/** @import { HeatView } from "../data/types.js" */

/** @type {Record<HeatView, { name: string, meaning: string }>} */
export const HEAT_VIEWS = {
  runtime: { name: "Runtime", meaning: "Work done so far, against the operator with the most." },
  throughput: { name: "Throughput", meaning: "Time per record, against the slowest operator." },
  imbalance: { name: "I/O imbalance", meaning: "How far records out differ from records in." },
};

const color = scale("--heat-cold", "--heat-cool", "--heat-mild", "--heat-warm", "--heat-hot");

/** @param {Scene} scene */
function ramp({ settings }) {
  const style = { "--threshold": `${settings.hotThreshold * 100}%` };
  return [
    h("span", { class: "legend-entry" }, "Cold", h("i", { class: "ramp", style }), "Hot"),
    entry(swatch(null), "Unknown"),
  ];
}

/** @param {Scene} scene */
function controls({ settings, view: { at } }) {
  /** @param {{ target: HTMLInputElement }} event */
  const threshold = ({ target }) => ({ hotThreshold: target.valueAsNumber });
  const views = /** @type {HeatView[]} */ (Object.keys(HEAT_VIEWS));
  return [
    h(
      "div",
      { class: "segments", role: "group", "aria-label": "Heat by" },
      views.map((view) => {
        const onClick = () => saveSettings({ view });
        return h(
          "button",
          { "aria-pressed": settings.view === view, onClick },
          HEAT_VIEWS[view].name,
        );
      }),
    ),
    h(
      "p",
      { class: "note" },
      HEAT_VIEWS[settings.view].meaning,
      at !== null && " In a replay, only that moment counts.",
    ),
    h(
      "div",
      { class: "slider" },
      h("label", { for: "hot-threshold" }, "Hot threshold"),
      h("input", {
        id: "hot-threshold",
        type: "range",
        min: 0.05,
        max: 1,
        step: 0.05,
        value: settings.hotThreshold,
        onInput: (/** @type {any} */ event) => previewSettings(threshold(event)),
        onChange: (/** @type {any} */ event) => saveSettings(threshold(event)),
      }),
      h("b", {}, settings.hotThreshold.toFixed(2)),
    ),
  ];
}

/** @type {import("./index.js").Layer} */
export const heat = {
  id: "heat",
  name: "Heat map",
  controls,
  legend: (scene) => [...ramp(scene), entry(icon("flame"), "At or over the threshold")],
  key: (scene) => [h("b", {}, HEAT_VIEWS[scene.settings.view].name), ...ramp(scene)],
  tint({ frame, settings }, item) {
    const score = frame.items[settings.view][item];
    return known(score) ? color(score / Math.max(settings.hotThreshold, 0.01)) : null;
  },
  card({ frame, settings }, item) {
    // The scores are 32-bit, and a score that equals the threshold is hot.
    const hot = frame.items[settings.view][item] >= Math.fround(settings.hotThreshold);
    return { mark: hot && h("span", { class: "hot", title: "Hot" }, icon("flame")) };
  },
};
