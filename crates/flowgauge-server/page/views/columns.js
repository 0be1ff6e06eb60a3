// The rows and columns of the two tables.

import { toggleScope } from "../data/actions.js";
import { changeChip, changeOf } from "../layers/change.js";
import { showsPressure } from "../layers/flow.js";
import { splitBar, stateBadge } from "../layers/status.js";
import { h } from "../lib/dom.js";
import { compact, duration, exact, percent, rate } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { SHARES, STATES } from "../lib/words.js";
import { meter } from "../panel/parts.js";

/** @import { Scene } from "../data/scene.js" */
/** @import { Selection } from "../data/state.js" */
/** @import { Content } from "../lib/dom.js" */

/**
 * @typedef {object} Column
 * @property {string} id
 * @property {string} name
 * @property {string} [meaning]
 * @property {"name" | "bar" | "chip" | "figure"} kind
 * @property {(row: number) => number | string} value What it is sorted by. NaN sorts last.
 * @property {(row: number) => Content} cell
 */

/**
 * @typedef {object} Table
 * @property {Column[]} columns
 * @property {(order: (rows: number[]) => number[]) => number[]} rows Given how to order siblings.
 * @property {number | undefined} selected
 * @property {(row: number) => Selection} selectionOf
 * @property {(row: number) => { level: number, open?: boolean }} [placeOf] Only in a tree.
 */

/** @type {Record<string, string | undefined>} */
const MEANINGS = {
  ...Object.fromEntries(SHARES.map(({ id, meaning }) => [id, `Share of time spent ${meaning}`])),
  in: "Records taken so far",
  out: "Records sent so far",
  self: "Time spent on its own work, summed over workers",
  inclusive: "Self time, plus that of everything inside a scope",
  use: "How full the link is",
};

/**
 * @param {string} id
 * @param {string} name
 * @param {Float32Array} values
 * @param {(value: number) => string} format
 * @returns {Column}
 */
function figure(id, name, values, format) {
  return {
    id,
    name,
    meaning: MEANINGS[id],
    kind: "figure",
    // Shares that read the same keep their order, so that rows do not dance.
    value: (row) => (format === percent ? Math.round(values[row] * 100) : (values[row] ?? NaN)),
    cell: (row) => format(values[row]),
  };
}

/**
 * @param {Scene} scene
 * @returns {Table}
 */
export function operatorTable(scene) {
  const { graph, view } = scene;
  const { items } = scene.frame;
  /** @param {number} item */
  const isOpen = (item) => graph.isScope(item) && graph.boxOfItem.get(item)?.open === true;
  /** @param {number} item */
  const nameCell = (item) => {
    /** @param {Event} event */
    const onClick = (event) => {
      event.stopPropagation();
      toggleScope(graph, item);
    };
    const twisty = graph.isScope(item)
      ? h("span", { class: "twisty", onClick }, icon(isOpen(item) ? "down" : "right"))
      : graph.scopeCount > 0 && h("span", { class: "twisty" });
    const state = STATES[items.state[item] ?? 0].id;
    return [
      twisty,
      stateBadge(state),
      h("b", { title: graph.names[item] }, graph.listedName(item)),
      h("span", { class: "visually-hidden" }, state),
    ];
  };
  /** @type {Column[]} */
  const change = [
    {
      id: "change",
      name: "Change",
      kind: "chip",
      value: (item) => changeOf(scene, item)?.change ?? NaN,
      cell: (item) => changeChip(changeOf(scene, item)),
    },
  ];
  return {
    columns: [
      {
        id: "name",
        name: "Operator",
        kind: "name",
        value: (item) => graph.names[item],
        cell: nameCell,
      },
      ...(scene.changes ? change : []),
      {
        id: "split",
        name: "Time split",
        kind: "bar",
        value: (item) => Math.round(items.busy[item] * 100),
        cell: (item) => item < graph.operatorCount && splitBar((share) => items[share][item]),
      },
      figure("busy", "Busy", items.busy, percent),
      figure("blocked", "Blocked", items.blocked, percent),
      figure("starved", "Starved", items.starved, percent),
      figure("workers", "Workers", items.workers, exact),
      figure("in", "In", items.recordsIn, compact),
      figure("out", "Out", items.recordsOut, compact),
      figure("self", "Self time", items.selfSeconds, duration),
      ...(graph.scopeCount
        ? [figure("inclusive", "Inclusive", items.inclusiveSeconds, duration)]
        : []),
    ],
    rows(order) {
      /** @type {number[]} */
      const rows = [];
      /** @param {number | null} scope Open scopes nest no deeper than the layout allows. */
      const list = (scope) => {
        for (const item of order(graph.children.get(scope) ?? [])) {
          rows.push(item);
          if (item >= graph.operatorCount && isOpen(item)) list(item);
        }
      };
      list(null);
      return rows;
    },
    selected: graph.findItem(view.selection),
    selectionOf: (item) => graph.selectionOf(item),
    placeOf: (item) => ({
      level: graph.ancestors(item).length,
      open: graph.isScope(item) ? isOpen(item) : undefined,
    }),
  };
}

/**
 * @param {Scene} scene
 * @returns {Table}
 */
export function linkTable(scene) {
  const { graph, view } = scene;
  const { links } = scene.frame;
  /** @param {number} link */
  const name = (link) => graph.nameOfLink(graph.linkRef(link));
  const color = showsPressure(scene) ? "var(--blocked)" : "var(--link)";
  /** @type {(id: string, title: string, values: Float32Array) => Column} */
  const share = (id, title, values) => ({
    ...figure(id, title, values, percent),
    kind: "bar",
    cell: (link) =>
      h(
        "span",
        { class: "metered" },
        meter(values[link], color),
        h("span", {}, percent(values[link])),
      ),
  });
  return {
    columns: [
      {
        id: "name",
        name: "Link",
        kind: "name",
        value: name,
        cell: (link) =>
          h("b", { title: name(link) }, graph.nameOfLink(graph.linkRef(link), "narrow")),
      },
      share("blocked", "Senders blocked", links.blocked),
      share("use", "Credit in use", links.utilization),
      figure("rate", "Records", links.recordsPerSecond, rate),
    ],
    rows: (order) => order(graph.links.map((_, link) => link)),
    selected:
      view.selection && "link" in view.selection ? graph.findLink(view.selection.link) : undefined,
    selectionOf: (link) => ({ link: graph.linkRef(link) }),
  };
}
