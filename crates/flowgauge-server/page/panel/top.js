// Where the time goes: the operators, the kinds of operator or the source lines that have worked longest.

import { reveal } from "../data/actions.js";
import { changed, setState } from "../data/state.js";
import { h } from "../lib/dom.js";
import { duration, exact, percent, place } from "../lib/format.js";
import { largest, sum } from "../lib/lists.js";
import { meter, section } from "./parts.js";

/** @import { Scene } from "../data/scene.js" */
/** @typedef {{ name: string, label: string, count: number, seconds: number, onClick: () => void }} Row */

const MAX_LISTED = 5;

/** @type {Record<string, (scene: Scene) => Row[]>} */
const LISTS = {
  Operator: ({ graph, frame: { items } }) =>
    largest(graph.operatorCount, (item) => items.selfSeconds[item], MAX_LISTED).map((item) => ({
      name: graph.names[item],
      label: graph.listedName(item),
      count: 1,
      seconds: items.selfSeconds[item],
      onClick: () => reveal(graph, graph.selectionOf(item)),
    })),
  Kind({ graph, frame: { items } }) {
    const kinds = [...graph.groups];
    const times = kinds.map(([, operators]) => sum(operators, items.selfSeconds));
    return largest(kinds.length, (kind) => times[kind], MAX_LISTED).map((kind) => {
      const [name, operators] = kinds[kind];
      const label =
        name === graph.names[operators[0]] ? graph.shortName(operators[0], "wide") : name;
      const onClick = () => setState({ search: name });
      return { name, label, count: operators.length, seconds: times[kind], onClick };
    });
  },
  "Source line": ({ frame: { lines } }) =>
    lines.slice(0, MAX_LISTED).map((line) => ({
      name: place(line),
      label: place(line).replace(/.*[\\/]/, ""),
      count: line.operators,
      seconds: line.busySeconds ?? NaN,
      onClick: () => setState({ search: place(line) }),
    })),
};

let chosen = "Operator";

/** @param {Scene} scene */
export function topList(scene) {
  const { graph, frame } = scene;
  if (graph.operatorCount < 2) return null;
  const offered = ["Operator"];
  if (graph.groups.size > 1 && graph.groups.size < graph.operatorCount) offered.push("Kind");
  if (frame.lines.length > 1) offered.push("Source line");
  const by = offered.includes(chosen) ? chosen : offered[0];
  const total = sum(graph.children.get(null) ?? [], frame.items.inclusiveSeconds);
  /** @param {string} list */
  const choice = (list) => {
    const onClick = () => {
      chosen = list;
      changed();
    };
    return h("button", { "aria-pressed": list === by, onClick }, list);
  };
  /** @param {Row} row */
  const line = ({ name, label, count, seconds, onClick }) =>
    h(
      "li",
      {},
      h("button", { class: "text-button", title: name, onClick }, label),
      h("span", { class: "note" }, count > 1 && `× ${exact(count)}`),
      h("span", { title: duration(seconds) }, percent(seconds / total)),
      meter(seconds / total, "var(--busy)"),
    );
  return (
    total > 0 &&
    section(
      "Where the time goes",
      `${duration(total)} of work`,
      offered.length > 1 &&
        h(
          "div",
          { class: "segments", role: "group", "aria-label": "Time by" },
          offered.map(choice),
        ),
      h("ol", { class: "top-list" }, LISTS[by](scene).map(line)),
      by === "Source line" &&
        h(
          "p",
          { class: "note" },
          "These lines declare the operators. Where the time goes inside an operator is for a profiler to say.",
        ),
    )
  );
}
