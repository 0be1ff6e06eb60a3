// The panel of one scope.

import { reveal, toggleScope } from "../data/actions.js";
import { stateBadge } from "../layers/status.js";
import { h } from "../lib/dom.js";
import { capitalized, compact, duration, percent, plural } from "../lib/format.js";
import { STATES } from "../lib/words.js";
import { facts, panelHead, section } from "./parts.js";

const MAX_LISTED = 10;

/**
 * @param {import("../data/scene.js").Scene} scene
 * @param {number} scope
 */
export function scopePanel({ graph, frame: { items } }, scope) {
  const state = STATES[items.state[scope]].id;
  const time = items.inclusiveSeconds;
  const costliest = (graph.children.get(scope) ?? [])
    .toSorted((a, b) => (time[b] || 0) - (time[a] || 0))
    .slice(0, MAX_LISTED);
  /** @param {number} item */
  const row = (item) => {
    const onClick = () => reveal(graph, graph.selectionOf(item));
    return [
      h(
        "button",
        { class: "text-button", title: graph.names[item], onClick },
        graph.listedName(item),
      ),
      duration(time[item]),
    ];
  };
  const box = graph.boxOfItem.get(scope);
  return [
    panelHead(
      stateBadge(state),
      graph.names[scope],
      `${capitalized(state)} · a scope of ${plural(graph.sizeOf(scope), "operator")}`,
    ),
    section(
      "Totals",
      null,
      facts(
        ["Inclusive time", duration(time[scope])],
        ["Self time", duration(items.selfSeconds[scope])],
        ["Records in", compact(items.recordsIn[scope])],
        ["Records out", compact(items.recordsOut[scope])],
        ["Busiest worker", percent(items.busiestWorker[scope])],
      ),
      box &&
        h(
          "button",
          { class: "button", onClick: () => toggleScope(graph, scope) },
          box.open ? "Close the scope" : "Open the scope",
        ),
    ),
    costliest.length > 0 && section("Where its time goes", null, facts(...costliest.map(row))),
  ];
}
