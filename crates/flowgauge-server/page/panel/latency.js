// How long records take: from end to end, in a queue, and in an operator.

import { h } from "../lib/dom.js";
import { duration, exact, known } from "../lib/format.js";
import { facts, meter, operatorButton, section } from "./parts.js";

/** @import { Scene } from "../data/scene.js" */
/** @import { Latency } from "../data/status.js" */

/** A leg with less than this share of the path's time is not listed. */
const LEAST_SHARE = 0.01;

/** @type {Record<string, [before: string, after: string, color: string] | undefined>} */
const LEGS = {
  queue: ["In the queue before ", "", "var(--link)"],
  blocked: ["In ", ", waiting for room", "var(--blocked)"],
  batch: ["In ", ", waiting for its batch's timer", "var(--starved)"],
};

/**
 * Percentiles have a longer window than shares and rates.
 * @param {Scene} scene
 */
function covered({ ended }) {
  return ended ? "whole run" : "last 10 s";
}

/**
 * The figures that are known.
 * @param {Latency} latency
 */
function spread({ count, meanSeconds, p50Seconds, p99Seconds, longestSeconds }) {
  /** @type {[string, number | null][]} */
  const rows = [
    ["Mean", meanSeconds],
    ["Median", p50Seconds],
    ["99% within", p99Seconds],
    ["Longest", longestSeconds],
  ];
  return facts(
    ...rows.map(([name, seconds]) => known(seconds) && [name, duration(seconds)]),
    count > 0 && ["Timed", exact(count)],
  );
}

/**
 * @param {Scene} scene
 * @param {string} title
 * @param {Latency | null} latency
 */
export function latencySection(scene, title, latency) {
  return latency && section(title, covered(scene), spread(latency));
}

/** @param {Scene} scene */
export function slowestPath(scene) {
  const { graph, frame } = scene;
  const path = frame.slowestPath;
  if (!path) return null;
  const rows = path.legs.map(({ kind, operator, seconds }) => {
    const share = seconds / path.estimatedSeconds;
    const [before, after, color] = LEGS[kind] ?? ["In ", "", "var(--busy)"];
    const text = [before, operatorButton(graph, operator), `${after}: ${duration(seconds)}`];
    return share >= LEAST_SHARE && h("li", {}, h("span", {}, text), meter(share, color));
  });
  const total = `${duration(path.estimatedSeconds)}${path.complete ? "" : " or more"}`;
  return section(
    "Where a record waits",
    `estimated ${total}`,
    h("ul", { class: "evidence legs" }, rows),
  );
}
