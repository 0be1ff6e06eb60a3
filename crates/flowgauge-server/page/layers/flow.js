// The pressure on each link, as colour and as thickness.

import { setView } from "../data/address.js";
import { saveSettings } from "../data/settings.js";
import { scale } from "../lib/colors.js";
import { h } from "../lib/dom.js";
import { percent, rate } from "../lib/format.js";
import { entry } from "./legend.js";

/** @import { Route } from "../data/graph.js" */
/** @import { Scene } from "../data/scene.js" */

/** What the numbers in the column `overloaded` mean. See `Overload` in src/page/frame.rs. */
const OVERLOADS = [null, "blocked", "overloaded", "dropping", "refusing"];

/** How a link is drawn at each tenth of pressure. None is left as the plain line that it is. */
const STROKES = Array.from({ length: 11 }, (_, tenths) => {
  const color = scale("--pressure-low", "--blocked")(tenths / 10);
  return tenths ? { color, width: 2 + tenths * 0.6 } : null;
});

/**
 * Pressure is shown only while it is current, or as a summary that the user asked for.
 * @param {Scene} scene
 */
export function showsPressure({ ended, connected, view }) {
  return ended ? view.summary : connected;
}

/**
 * The link that a route is drawn for: of a bundle, the one under most pressure.
 * @param {Scene} scene
 * @param {Route} route
 */
export function leadingLink({ frame }, { links }) {
  const { pressure } = frame.links;
  let leading = links[0];
  for (const link of links) {
    if (pressure[link] > (pressure[leading] || 0)) leading = link;
  }
  return leading;
}

/** @param {number} tenths */
function sample(tenths) {
  const { color, width } = STROKES[tenths] ?? { color: "var(--link)", width: 2 };
  return h("i", { class: "line-sample", style: { "--color": color, height: `${width}px` } });
}

/** @param {Scene} scene */
function key({ ended, connected, view }) {
  const scaleEntry = h(
    "span",
    { class: "legend-entry" },
    "None",
    h("span", { class: "line-samples" }, [0, 5, 10].map(sample)),
    "Full",
  );
  if (!ended) {
    return [h("b", {}, "Pressure"), connected ? scaleEntry : "unknown while disconnected"];
  }
  const onClick = () => setView({ summary: !view.summary });
  return [
    h("button", { class: "toggle", "aria-pressed": view.summary, onClick }, "Whole-run pressure"),
    view.summary && scaleEntry,
  ];
}

/** @type {import("./index.js").Layer} */
export const flow = {
  id: "flow",
  name: "Flow control",
  key,
  legend: () => [
    "Senders wait or are refused:",
    entry(sample(0), "never"),
    entry(sample(5), "half"),
    entry(sample(10), "always"),
  ],
  controls: ({ settings }) =>
    h(
      "label",
      { class: "check" },
      h("input", {
        type: "checkbox",
        checked: settings.allLabels,
        onChange: () => saveSettings({ allLabels: !settings.allLabels }),
      }),
      "Label every link",
    ),
  stroke(scene, route) {
    if (!showsPressure(scene)) return null;
    return STROKES[Math.round(scene.frame.links.pressure[leadingLink(scene, route)] * 10)] ?? null;
  },
  label(scene, route) {
    const { links } = scene.frame;
    const link = leadingLink(scene, route);
    if (!showsPressure(scene) || link >= links.overloaded.length) return null;
    const overload = OVERLOADS[links.overloaded[link]];
    if (overload === "blocked") {
      return {
        text: `${percent(links.blocked[link])} ${scene.ended ? "of run" : "blocked"}`,
        strong: true,
      };
    }
    if (overload) return { text: overload, strong: true };
    return scene.settings.allLabels
      ? { text: rate(links.recordsPerSecond[link]), strong: false }
      : null;
  },
};
