// The sortable tables under the graph. Only the rows in view have elements.

import { reveal, toggleScope } from "../data/actions.js";
import { setView } from "../data/address.js";
import { changed } from "../data/state.js";
import { byId, h, render } from "../lib/dom.js";
import { exact } from "../lib/format.js";
import { icon, iconButton } from "../lib/icons.js";
import { sortedBy } from "../lib/lists.js";
import { linkTable, operatorTable } from "./columns.js";
import { icicle } from "./icicle.js";

/** @import { Scene } from "../data/scene.js" */
/** @import { Column, Table } from "./columns.js" */

/** The same as `--row` in style/table.css. */
const ROW_HEIGHT = 26;
/** Rows drawn on each side of those in view. */
const SPARE_ROWS = 2;
const ROWS_PER_PAGE = 5;
/** A graph with scopes and more operators than this opens on its time by scope. */
const LARGE_GRAPH = 100;

const grid = byId("grid");
const chart = byId("time-by-scope");
const byName = new Intl.Collator(undefined, { numeric: true }).compare;

let scrollTop = 0;
let height = 6 * ROW_HEIGHT;
let isMeasured = false;
let scrolledTo = "";
/** The run whose cause the table has been scrolled to. */
let openedRun = "";
/** @type {WeakMap<object, { key: string, rows: number[] }>} Rows by the graph or frame they are of. */
const ordered = new WeakMap();

new ResizeObserver(([{ contentRect }]) => {
  height = contentRect.height || height;
  isMeasured = contentRect.height > 2 * ROW_HEIGHT;
  changed();
}).observe(grid);

grid.onscroll = () => {
  scrollTop = grid.scrollTop;
  changed();
};

/** @param {Scene} scene */
export function drawTable(scene) {
  const { graph, view } = scene;
  const shown =
    view.table ?? (graph.scopeCount && graph.operatorCount > LARGE_GRAPH ? "time" : "operators");
  drawTabs(scene, shown);
  // One height for every tab, so that the graph holds still when the tab changes.
  byId("tables").style.setProperty(
    "--rows",
    String(Math.max(graph.ids.length, graph.links.length)),
  );
  chart.hidden = shown !== "time";
  render(chart, !chart.hidden && icicle(scene));
  grid.hidden = shown === "hidden" || shown === "time";
  if (grid.hidden) return;
  const table = view.table === "links" ? linkTable(scene) : operatorTable(scene);
  const rows = rowsOf(scene, table);
  const position = rows.indexOf(table.selected ?? -1);
  const selectionKey = JSON.stringify([view.table, view.selection, position < 0]);
  const cause = view.table === "links" ? -1 : causeToOpenOn(scene, rows);
  const wanted = selectionKey !== scrolledTo && position >= 0 ? position : cause;
  const moved = wanted >= 0;
  scrolledTo = selectionKey;
  if (moved) {
    const top = wanted * ROW_HEIGHT;
    scrollTop = Math.min(top, Math.max(scrollTop, top + 2 * ROW_HEIGHT - height));
  }
  const count = Math.floor(height / ROW_HEIGHT) + 2 * SPARE_ROWS;
  const above = Math.floor(scrollTop / ROW_HEIGHT) - SPARE_ROWS;
  const first = Math.max(0, Math.min(above, rows.length - count));
  const drawn = rows.slice(first, first + count);

  grid.role = table.placeOf && graph.scopeCount ? "treegrid" : "grid";
  grid.ariaLabel = view.table === "links" ? "Links" : "Operators";
  grid.ariaRowCount = String(rows.length + 1);
  if (drawn.includes(table.selected ?? -1))
    grid.setAttribute("aria-activedescendant", `row-${table.selected}`);
  else grid.removeAttribute("aria-activedescendant");
  grid.onkeydown = (event) => press(scene, table, rows, event);
  const style = {
    height: `${rows.length * ROW_HEIGHT}px`,
    "padding-top": `${first * ROW_HEIGHT}px`,
  };
  render(
    grid,
    h(
      "div",
      { role: "row", class: "heads", "aria-rowindex": 1 },
      table.columns.map((column) => head(scene, column)),
    ),
    h(
      "div",
      { role: "rowgroup", style },
      drawn.map((row, offset) => line(scene, table, row, first + offset)),
    ),
  );
  if (moved) grid.scrollTop = scrollTop;
}

/**
 * The position of the row of a run's first cause, once, and unless the user has chosen what to look at.
 * Otherwise -1.
 * @param {Scene} scene
 * @param {number[]} rows
 */
function causeToOpenOn({ graph, frame: { run, verdict }, view }, rows) {
  if (openedRun === run.id || !isMeasured) return -1;
  const position = rows.indexOf(graph.operators.get(verdict.operators[0]) ?? -1);
  if (position >= 0) openedRun = run.id;
  return view.selection || view.sort || scrollTop > 0 ? -1 : position;
}

/**
 * @param {Scene} scene
 * @param {Scene["view"]["table"]} shown
 */
function drawTabs({ graph }, shown) {
  /** @type {(table: typeof shown, name: string, count?: number) => import("../lib/dom.js").Child} */
  const tab = (table, name, count) =>
    h(
      "button",
      { class: "tab", "aria-pressed": shown === table, onClick: () => setView({ table }) },
      name,
      count !== undefined && h("span", {}, exact(count)),
    );
  const hidden = shown === "hidden";
  render(
    byId("tabs"),
    tab("operators", "Operators", graph.operatorCount),
    tab("links", "Links", graph.links.length),
    tab("time", graph.scopeCount ? "Time by scope" : "Time"),
    iconButton(hidden ? "up" : "down", hidden ? "Show the table" : "Hide the table", () =>
      setView({ table: hidden ? null : "hidden" }),
    ),
  );
}

/**
 * @param {Scene} scene
 * @param {Table} table
 */
function rowsOf({ graph, frame, view: { sort, table: shown } }, table) {
  const column = table.columns.find(({ id }) => id === sort?.column);
  const source = column && column.kind !== "name" ? frame : graph;
  const key = JSON.stringify([shown, sort]);
  const known = ordered.get(source);
  if (known?.key === key) return known.rows;
  const rows = table.rows((rows) =>
    column ? sorted(rows, column, sort?.descending ? -1 : 1) : rows,
  );
  ordered.set(source, { key, rows });
  return rows;
}

/**
 * @param {number[]} rows
 * @param {Column} column
 * @param {number} direction
 */
function sorted(rows, { kind, value }, direction) {
  if (kind !== "name") return sortedBy(rows, (row) => direction * Number(value(row)));
  const names = new Map(rows.map((row) => [row, String(value(row))]));
  return rows.toSorted((a, b) => direction * byName(names.get(a) ?? "", names.get(b) ?? ""));
}

/**
 * A click sorts the natural way, a second the other way, and a third restores the order of the graph.
 * @param {Scene} scene
 * @param {Column} column
 */
function head({ view: { sort } }, { id, name, kind, meaning }) {
  const current = sort?.column === id ? sort : null;
  const natural = kind !== "name";
  const onClick = () => {
    const descending = current ? !natural : natural;
    setView({ sort: current?.descending === !natural ? null : { column: id, descending } });
  };
  const order = current && (current.descending ? "descending" : "ascending");
  return h(
    "div",
    { key: id, role: "columnheader", class: `cell-${kind}`, "aria-sort": order },
    h(
      "button",
      { onClick, title: meaning },
      name,
      current && icon(current.descending ? "down" : "up"),
    ),
  );
}

/**
 * @param {Scene} scene
 * @param {Table} table
 * @param {number} row
 * @param {number} position
 */
function line({ graph }, table, row, position) {
  const place = graph.scopeCount ? table.placeOf?.(row) : undefined;
  const props = {
    // By place and not by row, so that a new order changes text and makes no elements.
    key: position,
    id: `row-${row}`,
    role: "row",
    "aria-rowindex": position + 2,
    "aria-selected": row === table.selected,
    "aria-level": place && place.level + 1,
    "aria-expanded": place?.open,
    style: { "--level": String(Math.min(place?.level ?? 0, 8)) },
    onClick: () => reveal(graph, table.selectionOf(row)),
  };
  const cells = table.columns.map(({ id, kind, cell }) =>
    h("div", { key: id, role: "gridcell", class: `cell-${kind}` }, cell(row)),
  );
  return h("div", props, cells);
}

/**
 * @param {Scene} scene
 * @param {Table} table
 * @param {number[]} rows
 * @param {KeyboardEvent} event
 */
function press({ graph }, table, rows, event) {
  if (event.target !== grid || rows.length === 0) return;
  const selected = table.selected ?? -1;
  const position = rows.indexOf(selected);
  const open = position < 0 ? undefined : table.placeOf?.(selected).open;
  const next = {
    ArrowDown: position + 1,
    ArrowUp: position - 1,
    PageDown: position + ROWS_PER_PAGE,
    PageUp: position - ROWS_PER_PAGE,
    Home: 0,
    End: rows.length,
  }[event.key];
  if (next !== undefined) {
    reveal(graph, table.selectionOf(rows[Math.max(0, Math.min(rows.length - 1, next))]));
  } else if (open !== undefined && event.key === (open ? "ArrowLeft" : "ArrowRight")) {
    toggleScope(graph, selected);
  } else {
    return;
  }
  event.preventDefault();
}
