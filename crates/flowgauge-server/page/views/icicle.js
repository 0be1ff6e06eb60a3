// Time by scope, as an icicle chart: each bar is as wide as its time, and what it contains is under it.

import { reveal, select } from "../data/actions.js";
import { setState } from "../data/state.js";
import { classes, h } from "../lib/dom.js";
import { duration, exact, percent } from "../lib/format.js";
import { groups, sum } from "../lib/lists.js";

/** @import { Scene } from "../data/scene.js" */

/**
 * @typedef {object} Bar
 * @property {string} name
 * @property {string} label The name, cut to fit.
 * @property {number} seconds
 * @property {"scope" | "kind" | "operator"} sort
 * @property {number} [item]
 * @property {() => void} onClick
 * @property {() => Bar[]} inside
 */

/** Bars narrower than this share of the chart are drawn as one. */
const NARROWEST = 0.008;
/** The operators of a scope that has more than this many are grouped by kind. */
const MOST_UNGROUPED = 12;
const MOST_LEVELS = 12;
/** About how many characters fit across the chart. */
const CHARACTERS_ACROSS = 100;

/**
 * A selected scope takes the whole width, under the scopes around it.
 * @param {Scene} scene
 */
export function icicle({ graph, frame, view }) {
  const time = frame.items.inclusiveSeconds;
  /** @type {(item: number) => Bar} */
  const itemBar = (item) => ({
    name: graph.names[item],
    label: graph.listedName(item),
    seconds: time[item] || 0,
    sort: graph.isScope(item) ? "scope" : "operator",
    item,
    onClick: () => reveal(graph, graph.selectionOf(item)),
    inside: () => (graph.isScope(item) ? barsIn(item) : []),
  });
  /** @type {(kind: string, items: number[]) => Bar} */
  const kindBar = (kind, items) => ({
    name: `${kind} × ${exact(items.length)}`,
    label: `${kind} × ${exact(items.length)}`,
    seconds: sum(items, time),
    sort: "kind",
    onClick: () => setState({ search: kind }),
    inside: () => items.filter((item) => time[item] >= least).map(itemBar),
  });
  /** @type {(scope: number | null) => Bar[]} */
  const barsIn = (scope) => {
    const items = graph.children.get(scope) ?? [];
    if (items.length <= MOST_UNGROUPED) return items.map(itemBar);
    return [...groups(items, (item) => graph.groupOf[item] ?? item)].map(([kind, alike]) =>
      alike.length > 1 ? kindBar(String(kind), alike) : itemBar(alike[0]),
    );
  };

  const selected = graph.findItem(view.selection);
  const focus = selected !== undefined && graph.isScope(selected) ? selected : null;
  const total = sum(graph.children.get(null) ?? [], time);
  const whole = focus === null ? total : time[focus] || 0;
  const least = whole * NARROWEST;
  if (!total) return h("p", { class: "note" }, "No operator has worked yet.");

  /** @type {import("../lib/dom.js").Child[]} */
  const drawn = [];
  let levels = 0;
  /** @type {(level: number, left: number, width: number) => Record<string, string>} */
  const place = (level, left, width) => {
    levels = Math.max(levels, level + 1);
    return {
      "--level": String(level),
      left: `${(100 * left).toFixed(2)}%`,
      width: `${(100 * width).toFixed(2)}%`,
    };
  };
  /** @type {(bar: Bar, level: number, left: number, width: number) => void} */
  const put = ({ name, label, seconds, sort, item, onClick }, level, left, width) => {
    const title = `${name}: ${duration(seconds)}, ${percent(seconds / total)} of all work`;
    const characters = width * CHARACTERS_ACROSS;
    const isNarrow = item !== undefined && label.length > characters;
    const text = isNarrow ? graph.shortName(item, characters < 24 ? "tiny" : "narrow") : label;
    const props = {
      class: classes("icicle-bar", `of-${sort}`),
      style: place(level, left, width),
      title,
      "aria-current": item !== undefined && item === selected,
      onClick,
    };
    drawn.push(h("button", props, h("b", {}, text), h("span", {}, percent(seconds / total))));
  };
  /** @type {(bars: Bar[], level: number, left: number, seconds: number) => void} */
  const putRow = (bars, level, left, seconds) => {
    const wide = bars.filter((bar) => bar.seconds >= least && bar.seconds > 0);
    let [at, rest] = [left, seconds];
    for (const bar of wide.sort((a, b) => b.seconds - a.seconds)) {
      put(bar, level, at, bar.seconds / whole);
      if (level < MOST_LEVELS && bar.sort !== "operator")
        putRow(bar.inside(), level + 1, at, bar.seconds);
      at += bar.seconds / whole;
      rest -= bar.seconds;
    }
    if (rest < least || !whole) return;
    const title = `Smaller ones: ${duration(rest)} together`;
    drawn.push(
      h("span", { class: "icicle-bar of-rest", style: place(level, at, rest / whole), title }),
    );
  };

  const name = "All work";
  put(
    {
      name,
      label: name,
      seconds: total,
      sort: "scope",
      onClick: () => select(null),
      inside: () => [],
    },
    0,
    0,
    1,
  );
  const around = focus === null ? [] : [focus, ...graph.ancestors(focus)].slice(0, 4).reverse();
  around.forEach((scope, level) => put(itemBar(scope), level + 1, 0, 1));
  putRow(barsIn(focus), around.length + 1, 0, whole);
  return h("div", { class: "icicle", style: { "--levels": String(levels) } }, drawn);
}
