// How each operator has changed against the baseline. It shows in place of the heat map.

import { scale } from "../lib/colors.js";
import { h } from "../lib/dom.js";
import { change as signed, known, percent } from "../lib/format.js";
import { entry, swatch } from "./legend.js";

/** @import { Scene } from "../data/scene.js" */
/** @import { OperatorChange } from "../data/types.js" */

const TRENDS = {
  slower: scale("--slower-low", "--slower"),
  faster: scale("--faster-low", "--faster"),
};

/** A closed scope takes the colour of the first of these that it holds. */
const KINDS = [
  { kind: "slower", color: "var(--slower-low)" },
  { kind: "faster", color: "var(--faster-low)" },
  { kind: "new", color: "var(--new)" },
  { kind: "unchanged", color: "var(--unchanged)" },
];

/**
 * @param {Scene} scene
 * @param {number} item
 */
export function changeOf({ graph, changes }, item) {
  return graph.isScope(item) ? undefined : changes?.operators.get(graph.ids[item]);
}

/** @param {OperatorChange} operator */
function hasOtherWorkers({ workers: { before, after } }) {
  return known(before) && known(after) && before !== after;
}

/**
 * An operator with other workers is judged by its throughput, which the workers were meant to
 * change. Any other is judged by its own time.
 * @param {OperatorChange | undefined} operator
 */
function kindOf(operator) {
  if (operator?.presence !== "matched") return operator?.presence;
  return (hasOtherWorkers(operator) && operator.throughputTrend) || operator.trend;
}

/**
 * The relative change that the operator's kind rests on.
 * @param {OperatorChange} operator
 */
function amountOf(operator) {
  const isByThroughput = hasOtherWorkers(operator) && operator.throughputTrend;
  return isByThroughput ? operator.recordsFinishedPerSecond.change : operator.change;
}

/** @param {OperatorChange} operator */
function chipText(operator) {
  const { trend, change, throughputTrend } = operator;
  const flow = `flow ${signed(operator.recordsFinishedPerSecond.change)}`;
  const hasOtherFlow = throughputTrend === "slower" || throughputTrend === "faster";
  if (hasOtherWorkers(operator) && throughputTrend) return hasOtherFlow ? flow : "same flow";
  if (trend === "slower" && known(change)) return `${percent(change)} more time`;
  if (trend === "faster" && known(change)) return `${percent(-change)} less time`;
  return trend === "unchanged" && hasOtherFlow ? flow : kindOf(operator);
}

/** @param {OperatorChange | undefined} operator */
export function changeChip(operator) {
  const text = operator && chipText(operator);
  if (!text) return null;
  return h("span", { class: "chip", "data-change": kindOf(operator) ?? "unknown" }, text);
}

/** @param {OperatorChange | undefined} operator */
function workerCounts(operator) {
  if (!operator || !hasOtherWorkers(operator)) return null;
  return h("span", { class: "count" }, `×${operator.workers.before} → ×${operator.workers.after}`);
}

/** @type {{ of: unknown[], kinds: Map<number, Record<string, number>> }} */
let counted = { of: [], kinds: new Map() };

/**
 * How many operators of a closed scope are slower, faster and so on.
 * @param {Scene} scene
 * @param {number} scope
 */
function countsIn(scene, scope) {
  const { graph, changes } = scene;
  if (counted.of[0] !== graph || counted.of[1] !== changes) {
    counted = { of: [graph, changes], kinds: new Map() };
    for (let item = 0; item < graph.operatorCount; item += 1) {
      const [shownAs, kind] = [graph.boxShowing(item)?.item, kindOf(changeOf(scene, item))];
      if (shownAs === undefined || shownAs === item || !kind) continue;
      const counts = counted.kinds.get(shownAs) ?? {};
      counts[kind] = (counts[kind] ?? 0) + 1;
      counted.kinds.set(shownAs, counts);
    }
  }
  const counts = counted.kinds.get(scope) ?? {};
  return KINDS.flatMap(({ kind, color }) =>
    counts[kind] ? { kind, color, count: counts[kind] } : [],
  );
}

/**
 * @param {Scene} scene
 * @param {number} scope
 */
function scopeChip(scene, scope) {
  const counts = countsIn(scene, scope).slice(0, 2);
  const text = counts.map(({ kind, count }) => `${count} ${kind}`).join(", ");
  return counts.length > 0 && h("span", { class: "chip", "data-change": counts[0].kind }, text);
}

/** @param {Scene} scene */
function legend({ changes }) {
  return [
    h("b", {}, changes?.comparison.basis === "time" ? "Time" : "Time per record"),
    entry(swatch("var(--faster)"), "Faster"),
    entry(swatch("var(--unchanged)"), "Unchanged"),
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
    if (scene.graph.isScope(item)) return countsIn(scene, item)[0]?.color ?? null;
    const operator = changeOf(scene, item);
    const kind = kindOf(operator);
    if (kind === "new" || kind === "unchanged") return `var(--${kind})`;
    if (!operator || (kind !== "slower" && kind !== "faster")) return null;
    // Twice the time and half the time are equally far from no change.
    return TRENDS[kind](Math.abs(Math.log2(1 + (amountOf(operator) ?? 1))));
  },
  card: (scene, item) => ({
    chip: scene.graph.isScope(item) ? scopeChip(scene, item) : changeChip(changeOf(scene, item)),
    count: workerCounts(changeOf(scene, item)),
  }),
};
