// The panel of one link.

import { entry, swatch } from "../layers/legend.js";
import { h } from "../lib/dom.js";
import { bytes, duration, exact, known, percent, plural, rate } from "../lib/format.js";
import { linkCharts } from "./charts.js";
import { hintList } from "./hints.js";
import { latencySection } from "./latency.js";
import {
  differences,
  facts,
  figures,
  meter,
  operatorButton,
  panelHead,
  period,
  section,
} from "./parts.js";

/** @import { Scene } from "../data/scene.js" */
/** @import { Channel, Figure, LinkFigures, LinkRef } from "../data/types.js" */

/**
 * @param {LinkRef} a
 * @param {LinkRef} b
 */
function same(a, b) {
  return a.source === b.source && a.target === b.target && a.port === b.port;
}

/**
 * @param {Scene} scene
 * @param {LinkRef} selected
 */
export function linkPanel(scene, selected) {
  const { graph, changes } = scene;
  const { detail } = scene.frame;
  const title = graph.nameOfLink(selected);
  const link = detail?.link;
  if (!detail || !link || !same(link, selected)) {
    return panelHead(null, title, scene.connected ? "Loading…" : "Waiting for the server…");
  }
  if (link.inferred) return inferredPanel(scene, link, title);
  const change = changes?.comparison.links.find((row) => same(row, link));
  const overloaded = link.channelsOverloaded
    ? `, ${exact(link.channelsOverloaded)} overloaded`
    : "";
  return [
    panelHead(null, title, `${plural(link.channels, "channel")}${overloaded}`),
    change &&
      section(
        "Against the baseline",
        null,
        differences(
          ["Blocked", change.blocked, percent],
          ["Credit in use", change.utilization, percent],
          known(change.queueWait.p50Seconds.after) && [
            "Median wait",
            change.queueWait.p50Seconds,
            duration,
          ],
        ),
      ),
    refusals(scene, link),
    credit(scene, link),
    latencySection(scene, "Wait in the queue", link.queueWait),
    section(
      "Waits",
      period(scene),
      facts(
        ["Senders blocked", percent(link.blocked)],
        ["Receivers starved", percent(link.starved)],
        ["Waits for room so far", exact(link.blockedWaitCount)],
        ["Longest so far", duration(link.longestBlockedSeconds)],
      ),
    ),
    section("Fullest channels", null, channelTable(detail.channels ?? [])),
    linkCharts(scene, link),
    detail.hints.length > 0 && section("Hints", null, hintList(graph, detail.hints, false)),
    section(
      "Traffic",
      null,
      facts(
        ["From", operatorButton(graph, link.source)],
        ["To", operatorButton(graph, link.target)],
        ["Rate", rate(link.recordsPerSecond)],
        ["Records", exact(link.records)],
        ["Messages", exact(link.messages)],
        known(link.bytes) && ["Size", bytes(link.bytes)],
      ),
    ),
  ];
}

/**
 * An inferred link has waits, and nothing else.
 * @param {Scene} scene
 * @param {LinkFigures} link
 * @param {string} title
 */
function inferredPanel(scene, { source, target, blocked, starved, undirected }, title) {
  /** @type {(waiter: string, what: string, awaited: string) => import("../lib/dom.js").Content} */
  const wait = (waiter, what, awaited) =>
    h(
      "span",
      {},
      operatorButton(scene.graph, waiter),
      ` waits for ${undirected ? "" : what}`,
      operatorButton(scene.graph, awaited),
    );
  const unseen = `${undirected ? "Which way the data goes" : "How much it carries"} is not seen.`;
  return [
    panelHead(null, title, `This link was found from which operator wakes which. ${unseen}`),
    section(
      "Waits",
      period(scene),
      facts(
        [wait(source, "room at ", target), percent(blocked)],
        [wait(target, "input from ", source), percent(starved)],
      ),
    ),
  ];
}

/**
 * @param {Scene} scene
 * @param {LinkFigures} link
 */
function refusals(scene, link) {
  if (!link.refused) return null;
  return section(
    "Sends that found no room",
    period(scene),
    figures(
      ["", "Rate", "Total"],
      ["Refused", rate(link.refusedPerSecond), exact(link.refused)],
      ["Dropped", rate(link.droppedPerSecond), exact(link.dropped)],
    ),
    h(
      "p",
      { class: "note" },
      "Each retry is refused again. A message is dropped once its sender gives up.",
    ),
  );
}

/**
 * @param {Scene} scene
 * @param {LinkFigures} link
 */
function credit(scene, link) {
  /** @param {Figure} value */
  const amount = (value) => (link.unit === "bytes" ? bytes(value) : exact(value));
  /** @type {[string, Figure, string][]} */
  const parts = [
    ["Queued", link.queued, "var(--blocked)"],
    ["In flight", link.inFlight, "var(--pressure-low)"],
    ["Available", link.available, "var(--track)"],
  ];
  const segments = parts.map(([, value, color]) => {
    const style = { "flex-grow": String((value ?? 0) / (link.maximum || 1)), "--color": color };
    return Boolean(value) && h("i", { style });
  });
  const remark = [link.unit && `in ${link.unit}`, scene.ended ? "at the end" : period(scene)];
  return section(
    "Credit",
    remark.filter(Boolean).join(", "),
    h("p", { class: "note" }, "Credit is the room that senders may fill before they must wait."),
    link.wrapped &&
      h(
        "p",
        { class: "note" },
        "Only the calls that send and receive are observed, so the capacity is unknown.",
      ),
    !link.unbounded &&
      h("span", { class: known(link.available) ? "split" : "split unknown" }, segments),
    facts(
      ...parts.map(([name, value, color]) => [entry(swatch(color), name), amount(value)]),
      ["Maximum", link.unbounded ? "unbounded" : amount(link.maximum)],
      Boolean(link.stashed) && ["Held back by senders", amount(link.stashed)],
      Boolean(link.discarded) && ["Discarded", amount(link.discarded)],
      link.unbounded && [
        "Backlog growth",
        `${amount(link.backlogGrowthPerSecond && Math.round(link.backlogGrowthPerSecond))}/s`,
      ],
      !link.unbounded && [scene.ended ? "Mean use" : "In use", percent(link.utilization)],
    ),
  );
}

/** @param {Channel[]} channels */
function channelTable(channels) {
  /** @param {Figure} index */
  const worker = (index) => (known(index) ? `#${index}` : "any");
  return figures(
    ["Workers", "In use", "Blocked"],
    ...channels.map(({ sourceWorker, targetWorker, utilization, blocked }) => [
      `${worker(sourceWorker)} → ${worker(targetWorker)}`,
      h(
        "span",
        { class: "metered" },
        meter(utilization, "var(--blocked)"),
        h("span", {}, percent(utilization)),
      ),
      percent(blocked),
    ]),
  );
}
