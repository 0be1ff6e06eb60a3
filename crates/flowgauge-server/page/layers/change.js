// How each operator has changed against the baseline. It shows in place of the heat map.

import { scale } from "../lib/colors.js";
import { h } from "../lib/dom.js";
import { change as formatChange } from "../lib/format.js";
import { entry, swatch } from "./legend.js";

/** @import { Scene } from "../data/scene.js" */
/** @import { OperatorChange } from "../data/types.js" */

const TRENDS = {
  slower: scale("--slower-low", "--slower"),
  faster: scale("--faster-low", "--faster"),
};

/**
 * @param {Scene} scene
 * @param {number} item
 */
export function changeOf({ graph, changes }, item) {
  return graph.isScope(item) ? undefined : changes?.operators.get(graph.ids[item]);
}

/** @param {OperatorChange | undefined} operator */
export function changeChip(operator) {
  if (!operator) return null;
  const { presence, trend } = operator;
  const kind = presence === "matched" ? trend : presence;
  const moved = kind === "slower" || kind === "faster";
  const text = moved ? `${kind} ${formatChange(operator.change)}` : kind;
  return kind && h("span", { class: "chip", "data-change": kind }, text);
}

/** @param {Scene} scene */
function legend({ changes }) {
  return [
    h("b", {}, changes?.comparison.basis === "time" ? "Time" : "Time per record"),
    entry(swatch("var(--faster)"), "Faster"),
    entry(swatch("var(--unchanged)"), "Same"),
    entry(swatch("var(--slower)"), "Slower"),
    entry(swatch("var(--new)"), "New"),
    entry(h("i", { class: "swatch removed" }), "Removed"),
  ];
}

/** @type {import("./index.js").Layer} */
export const change = {
  id: "change",
  name: "Change",
  legend,
  key: legend,
  tint(scene, item) {
    const operator = changeOf(scene, item);
    if (operator?.presence === "new") return "var(--new)";
    if (!operator?.trend) return null;
    if (operator.trend === "unchanged") return "var(--unchanged)";
    // Twice the time and half the time are equally far from no change.
    return TRENDS[operator.trend](Math.abs(Math.log2(1 + (operator.change ?? 1))));
  },
  card: (scene, item) => ({ chip: changeChip(changeOf(scene, item)) }),
};
