// Charts of an operator or a link over the run. An unknown value leaves a gap.

import { changed } from "../data/state.js";
import { entry, swatch } from "../layers/legend.js";
import { h } from "../lib/dom.js";
import { capitalized, clock, duration, known, percent, rate } from "../lib/format.js";
import { SHARES } from "../lib/words.js";
import { readHistory } from "./history.js";
import { section } from "./parts.js";

/** @import { Scene } from "../data/scene.js" */
/** @import { LinkFigures, LinkRef, OperatorFigures, Shares } from "../data/types.js" */
/** @import { Content } from "../lib/dom.js" */
/** @import { Moment } from "./history.js" */

/** @typedef {{ column: string, name: string, color: string }} Series */

const [WIDTH, HEIGHT] = [320, 56];

/** @type {number | null} How far across the charts the pointer is, from 0 to 1. */
let pointer = null;

/** @param {number | null} share */
function point(share) {
  pointer = share;
  changed();
}

/**
 * The moment that is nearest to the pointer, if that is on a chart.
 * @param {Scene} scene
 * @param {Moment[]} moments
 */
function pointedAt(scene, moments) {
  if (pointer === null) return null;
  const x = pointer * WIDTH;
  /** @param {Moment} moment */
  const distance = ({ seconds }) => Math.abs(across(scene, moments, seconds) - x);
  return moments.reduce((a, b) => (distance(b) < distance(a) ? b : a));
}

/**
 * The names of a chart's series, with their values under the pointer.
 * @param {Series[]} series
 * @param {Moment | null} moment
 * @param {(value: number | null) => string} format
 */
function keyOf(series, moment, format) {
  return series.map(({ column, name, color }) =>
    entry(swatch(color), moment ? `${name} ${format(moment.values[column])}` : name),
  );
}

/**
 * @param {Scene} scene
 * @param {OperatorFigures & Shares} operator
 */
export function operatorCharts(scene, operator) {
  const moments = readHistory(
    scene,
    { operator: operator.id },
    {
      ...Object.fromEntries(SHARES.map(({ id }) => [id, operator[id]])),
      recordsInPerSecond: operator.recordsInPerSecond,
      recordsOutPerSecond: operator.recordsOutPerSecond,
      recordTimeP50Seconds: operator.recordTime?.p50Seconds ?? null,
      recordTimeP99Seconds: operator.recordTime?.p99Seconds ?? null,
    },
  );
  return overTime(scene, moments, () => [
    stacked(scene, moments),
    rates(scene, moments, [
      { column: "recordsInPerSecond", name: "In", color: "var(--link)" },
      { column: "recordsOutPerSecond", name: "Out", color: "var(--accent)" },
    ]),
    times(scene, moments, "recordTime", "Median time"),
  ]);
}

/**
 * @param {Scene} scene
 * @param {LinkRef & LinkFigures} link
 */
export function linkCharts(
  scene,
  { source, target, port, blocked, utilization, recordsPerSecond, queueWait },
) {
  const values = {
    blocked,
    utilization,
    recordsPerSecond,
    queueWaitP50Seconds: queueWait?.p50Seconds ?? null,
    queueWaitP99Seconds: queueWait?.p99Seconds ?? null,
  };
  const moments = readHistory(scene, { source, target, port }, values);
  const shares = [
    { column: "utilization", name: "Credit in use", color: "var(--link)" },
    { column: "blocked", name: "Blocked", color: "var(--blocked)" },
  ];
  return overTime(scene, moments, () => [
    lines(scene, moments, shares, 1, percent),
    rates(scene, moments, [
      { column: "recordsPerSecond", name: "Records", color: "var(--accent)" },
    ]),
    times(scene, moments, "queueWait", "Median wait"),
  ]);
}

/**
 * @param {Scene} scene
 * @param {Moment[]} moments
 * @param {() => import("../lib/dom.js").Child[]} charts
 */
function overTime(scene, moments, charts) {
  const { frame, ended } = scene;
  if (moments.length < 2) {
    const why = ended ? "No history of this run was kept." : "Collecting…";
    return section("Over time", null, h("p", { class: "note" }, why));
  }
  const ends = [moments[0].seconds, frame.latest.elapsedSeconds];
  const axis = h(
    "p",
    { class: "axis" },
    ends.map((seconds) => h("span", {}, clock(seconds))),
  );
  const moment = pointedAt(scene, moments);
  return section("Over time", moment && `at ${clock(moment.seconds)}`, charts(), axis);
}

/**
 * @param {Scene} scene
 * @param {Moment[]} moments
 * @param {number} seconds
 */
function across({ frame }, moments, seconds) {
  const start = moments[0].seconds;
  const end = Math.max(frame.latest.elapsedSeconds, moments[moments.length - 1].seconds);
  return tenths(((seconds - start) / (end - start || 1)) * WIDTH);
}

/** @param {number} value */
function tenths(value) {
  return Math.round(value * 10) / 10;
}

/**
 * The stretches in which a value is known, each as a list of points.
 * @param {Scene} scene
 * @param {Moment[]} moments
 * @param {(moment: Moment) => number} heightOf From 0 to 1, or NaN.
 */
function stretches(scene, moments, heightOf) {
  /** @type {[number, number][][]} */
  const found = [[]];
  for (const moment of moments) {
    const height = heightOf(moment);
    const y = tenths((1 - height) * HEIGHT);
    if (known(height)) found[found.length - 1].push([across(scene, moments, moment.seconds), y]);
    else found.push([]);
  }
  return found.filter((points) => points.length > 0);
}

/**
 * @param {Scene} scene
 * @param {Moment[]} moments
 * @param {{ label: string, key: Content, top: string }} text
 * @param {Content} marks
 */
function chart(scene, moments, { label, key, top }, marks) {
  const moment = pointedAt(scene, moments);
  const x = across(scene, moments, moment?.seconds ?? scene.frame.run.elapsedSeconds);
  /** @param {PointerEvent & { currentTarget: Element }} event */
  const onPointerMove = ({ clientX, currentTarget }) => {
    const { left, width } = currentTarget.getBoundingClientRect();
    point((clientX - left) / width);
  };
  const viewBox = `0 0 ${WIDTH} ${HEIGHT}`;
  return h(
    "figure",
    { class: "chart", onPointerMove, onPointerLeave: () => point(null) },
    h("figcaption", {}, key, !moment && h("span", { class: "chart-top" }, `0 to ${top}`)),
    h(
      "svg",
      { viewBox, preserveAspectRatio: "none", role: "img", "aria-label": `${label} over time` },
      marks,
      (moment !== null || scene.view.at !== null) &&
        h("line", { class: "cursor", x1: x, x2: x, y1: 0, y2: HEIGHT }),
    ),
  );
}

/**
 * @param {Scene} scene
 * @param {Moment[]} moments
 */
function stacked(scene, moments) {
  // Each area reaches down to the axis, so the tallest is drawn first.
  const areas = SHARES.map(({ id }, position) => {
    if (!moments.some(({ values }) => (values[id] ?? 0) >= 0.005)) return null;
    const below = SHARES.slice(0, position + 1);
    /** @param {Moment} moment */
    const top = ({ values }) => below.reduce((sum, share) => sum + (values[share.id] ?? NaN), 0);
    const shapes = stretches(scene, moments, top).map(
      (points) => `M${points[0][0]} ${HEIGHT}L${points.join(" ")}V${HEIGHT}Z`,
    );
    return h("path", { d: shapes.join(""), style: { fill: `var(--${id})` } });
  });
  const moment = pointedAt(scene, moments);
  const series = SHARES.filter(({ id }) => (moment?.values[id] ?? 0) >= 0.005).map(({ id }) => ({
    column: id,
    name: capitalized(id),
    color: `var(--${id})`,
  }));
  const key = series.length ? keyOf(series.slice(0, 3), moment, percent) : "Time split";
  return chart(scene, moments, { label: "Time split", key, top: "100%" }, areas.reverse());
}

/**
 * @param {Scene} scene
 * @param {Moment[]} moments
 * @param {Series[]} series
 */
function rates(scene, moments, series) {
  return lines(scene, moments, series, topOf(moments, series), rate);
}

/**
 * The median and the 99th percentile of a time, if they were ever known.
 * @param {Scene} scene
 * @param {Moment[]} moments
 * @param {string} figure What the names of their columns begin with.
 * @param {string} name The median's.
 */
function times(scene, moments, figure, name) {
  const series = [
    { column: `${figure}P50Seconds`, name, color: "var(--accent)" },
    { column: `${figure}P99Seconds`, name: "99%", color: "var(--link)" },
  ];
  const isKnown = moments.some(({ values }) => known(values[series[0].column]));
  return isKnown && lines(scene, moments, series, topOf(moments, series), duration);
}

/**
 * A round number just above all values.
 * @param {Moment[]} moments
 * @param {Series[]} series
 */
function topOf(moments, series) {
  const values = moments.flatMap(({ values }) => series.map(({ column }) => values[column] ?? 0));
  const highest = Math.max(...values) || 0.9;
  const step = 10 ** Math.floor(Math.log10(highest)) / 2;
  return Math.ceil((highest * 1.05) / step) * step;
}

/**
 * @param {Scene} scene
 * @param {Moment[]} moments
 * @param {Series[]} series
 * @param {number} top
 * @param {(value: number | null) => string} format
 */
function lines(scene, moments, series, top, format) {
  const paths = series.map(({ column, color }) => {
    const parts = stretches(scene, moments, ({ values }) => (values[column] ?? NaN) / top);
    const d = parts.map((points) => `M${points.join(" ")}`).join("");
    return h("path", { class: "series", d, style: { stroke: color } });
  });
  const key = keyOf(series, pointedAt(scene, moments), format);
  const label = series.map(({ name }) => name).join(" and ");
  return chart(scene, moments, { label, key, top: format(top) }, paths);
}
