// The panel of one operator.

import { activeSuggestions } from "../data/actions.js";
import { changeChip, changeOf } from "../layers/change.js";
import { entry, swatch } from "../layers/legend.js";
import { splitBar, stateBadge } from "../layers/status.js";
import { isJoint, workersOf } from "../layers/suggestions.js";
import { h } from "../lib/dom.js";
import {
  bytes,
  capitalized,
  compact,
  duration,
  exact,
  known,
  percent,
  place,
  plural,
  rate,
} from "../lib/format.js";
import { SHARES } from "../lib/words.js";
import { operatorCharts } from "./charts.js";
import { forecastSection } from "./forecast.js";
import { hintList } from "./hints.js";
import { latencySection } from "./latency.js";
import { suggestionCard } from "./overview.js";
import { differences, facts, figures, linkButton, panelHead, period, section } from "./parts.js";
import { profilerSection, slotSection } from "./threads.js";
import { awaited, busyParts } from "./time.js";

/** @import { Scene } from "../data/scene.js" */
/** @import { Detail, Lengths, OperatorFigures, Shares } from "../data/types.js" */

const MAX_LINKS = 20;

/**
 * @param {Scene} scene
 * @param {number} item
 */
export function operatorPanel(scene, item) {
  const { graph } = scene;
  const { detail } = scene.frame;
  if (graph.isRemoved(item)) {
    return [panelHead(null, graph.names[item], "Only in the baseline"), comparison(scene, item)];
  }
  const operator = detail?.operator;
  if (operator?.id !== graph.ids[item] || !detail) {
    return panelHead(
      null,
      graph.names[item],
      scene.connected ? "Loading…" : "Waiting for the server…",
    );
  }
  const { location, state, workers } = operator;
  const failures = operator.failures > 0 && plural(operator.failures, "failure");
  const about = [
    capitalized(state),
    (workers > 0 || !operator.slots) && plural(workers, "worker"),
    operator.helpers > 0 && plural(operator.helpers, "helper thread"),
    operator.perItem && "entered per item",
    failures,
    graph.kinds[item],
  ];
  // The slider stands for a suggestion that changes only this operator's workers.
  const suggestions = activeSuggestions(scene).filter(
    (suggestion) =>
      workersOf(suggestion).has(operator.id) &&
      (suggestion.kind !== "BUMP_WORKERS" || isJoint(suggestion) || operator.slots),
  );
  return [
    panelHead(stateBadge(state), graph.names[item], [
      about.filter(Boolean).join(" · "),
      location && sourceLocation(location),
    ]),
    comparison(scene, item),
    timeSplit(scene, operator),
    busyParts(scene, operator),
    awaited(scene, operator),
    slotSection(scene, operator),
    workers > 1 && workerList(operator, detail),
    suggestions.length > 0 &&
      section(
        "What would help",
        null,
        suggestions.map((suggestion) => suggestionCard(scene, suggestion)),
      ),
    forecastSection(scene, operator),
    latencySection(scene, "A record's time here", operator.recordTime),
    profilerSection(scene, operator),
    operatorCharts(scene, operator),
    detail.hints.length > 0 && section("Hints", null, hintList(graph, detail.hints, false)),
    section(
      "Records",
      null,
      figures(
        ["", "Rate", "Total", "Size"],
        [
          "In",
          rate(operator.recordsInPerSecond),
          exact(operator.recordsIn),
          bytes(operator.bytesIn),
        ],
        ...(operator.inputs.length > 1 ? operator.inputs : []).map((input) => [
          `On port ${input.port}`,
          "",
          exact(input.records),
          bytes(input.bytes),
        ]),
        [
          "Out",
          rate(operator.recordsOutPerSecond),
          exact(operator.recordsOut),
          bytes(operator.bytesOut),
        ],
      ),
    ),
    work(
      operator,
      graph.links.some(([source]) => source === item),
    ),
    gaugeTable(scene, operator),
    linkList(scene, item),
  ];
}

/**
 * A long path is cut at its front. A click selects the whole of it, to be copied.
 * @param {NonNullable<OperatorFigures["location"]>} location
 */
function sourceLocation(location) {
  const text = place(location);
  return h("code", { class: "location", title: text }, h("bdi", { dir: "ltr" }, text));
}

/**
 * @param {Scene} scene
 * @param {Shares} shares
 */
function timeSplit(scene, shares) {
  const listed = SHARES.filter(({ id }, position) => position < 3 || (shares[id] ?? 0) >= 0.005);
  return section(
    "Time split",
    period(scene),
    splitBar((share) => shares[share]),
    facts(
      ...listed.map(({ id, meaning }) => [
        [entry(swatch(`var(--${id})`), capitalized(id)), h("span", { class: "note" }, meaning)],
        percent(shares[id]),
      ]),
    ),
  );
}

/**
 * @param {OperatorFigures} operator
 * @param {Detail} detail
 */
function workerList(operator, { workers = [] }) {
  const rows = workers.map((worker) => {
    // Short activities change at every update, and would only flicker.
    const lasting = (worker.activitySeconds ?? 0) >= 1;
    const doing = lasting && `${worker.activity} ${duration(worker.activitySeconds)}`;
    return h(
      "li",
      { key: worker.index, "data-state": worker.state },
      h("span", { class: "note" }, `#${worker.index}`),
      splitBar((share) => worker[share]),
      h(
        "span",
        {},
        doing || (worker.state === "failed" ? "failed" : `${percent(worker.busy)} busy`),
      ),
    );
  });
  const remark = workers.length < operator.workers ? `the busiest ${workers.length}` : null;
  return section("Workers", remark, h("ul", { class: "workers" }, rows));
}

/**
 * @param {Scene} scene
 * @param {OperatorFigures} operator
 */
function gaugeTable({ ended }, { gauges = [] }) {
  const rows = gauges.map(({ name, value, peak }) => [name, compact(value), compact(peak)]);
  const heads = ["", ended ? "At the end" : "Now", "Peak"];
  return rows.length > 0 && section("The engine's gauges", null, figures(heads, ...rows));
}

/**
 * @param {OperatorFigures} operator
 * @param {boolean} sends Whether it has an output link.
 */
function work(operator, sends) {
  /** @type {(name: string, lengths: Lengths | null) => string[] | null} */
  const row = (name, lengths) =>
    lengths && [
      name,
      ...[lengths.p50Seconds, lengths.p99Seconds, lengths.longestSeconds].map(duration),
    ];
  const rows = [
    row("Steps", operator.steps),
    row("Blocked", operator.blockedWaits),
    row("Starved", operator.starvedWaits),
  ];
  return section(
    "Work and waits",
    "whole run",
    facts(
      ["Self time", duration(operator.busySeconds)],
      Boolean(operator.controlSeconds) && [
        "Of that, on control",
        duration(operator.controlSeconds),
      ],
      [`Time per record ${sends ? "sent" : "taken"}`, duration(operator.secondsPerRecord)],
      known(operator.cpuSeconds) && ["Processor time", duration(operator.cpuSeconds)],
      operator.threadIds.length > 0 && ["Thread ids", operator.threadIds.join(", ")],
    ),
    rows.some(Boolean) && figures(["", "Median", "99%", "Longest"], ...rows),
  );
}

/**
 * @param {Scene} scene
 * @param {number} item
 */
function linkList({ graph }, item) {
  const links = [];
  for (let link = 0; link < graph.links.length && links.length < MAX_LINKS; link += 1) {
    if (graph.links[link][0] === item || graph.links[link][1] === item) links.push(link);
  }
  const rows = links.map((link) => h("li", {}, linkButton(graph, graph.linkRef(link))));
  const remark = links.length === MAX_LINKS ? `first ${MAX_LINKS}` : null;
  return rows.length > 0 && section("Links", remark, h("ul", { class: "plain" }, rows));
}

/**
 * @param {Scene} scene
 * @param {number} item
 */
function comparison(scene, item) {
  const change = changeOf(scene, item);
  if (!change) return null;
  return section(
    "Against the baseline",
    null,
    changeChip(change),
    differences(
      ["Per record read", change.secondsPerRecordRead, duration],
      ["Throughput", change.recordsFinishedPerSecond, rate],
      ["Workers", change.workers, compact],
      scene.ended && ["Self time", change.seconds, duration],
      scene.ended && ["Records out", change.recordsOut, compact],
    ),
  );
}
