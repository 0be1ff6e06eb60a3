// What an operator's busy time and awaiting time were made of. The parts add up to those shares.

import { h } from "../lib/dom.js";
import { percent } from "../lib/format.js";
import { facts, meter, operatorButton, period, section } from "./parts.js";

/** @import { Scene } from "../data/scene.js" */
/** @import { OperatorStatus } from "../data/status.js" */
/** @import { Content } from "../lib/dom.js" */

/** A smaller share would be written as 0%. */
const LEAST_SHOWN = 0.005;

/**
 * Nothing if no part is worth showing.
 * @param {Scene} scene
 * @param {string} title
 * @param {string} color
 * @param {[Content, number][]} parts
 */
function partList(scene, title, color, parts) {
  const rows = parts
    .filter(([, share]) => share >= LEAST_SHOWN)
    .map(([name, share]) => [
      name,
      h(
        "span",
        { class: "metered part-share" },
        meter(share, color),
        h("span", {}, percent(share)),
      ),
    ]);
  return rows.length > 0 && section(title, period(scene), facts(...rows));
}

/**
 * @param {Scene} scene
 * @param {OperatorStatus} operator
 */
export function busyParts(scene, { busyParts: parts }) {
  return (
    parts &&
    partList(scene, "Busy with", "var(--busy)", [
      ["Computing", parts.computing],
      ["Waiting for a core", parts.coreWait],
      ["Sleeping", parts.sleeping],
      ["Disk", parts.disk],
      ["Network", parts.network],
      ["Unknown", parts.unknown],
    ])
  );
}

/**
 * Nothing if only the total is known.
 * @param {Scene} scene
 * @param {OperatorStatus} operator
 */
export function awaited(scene, { id, awaiting, waitsFor, namedWaits, parked }) {
  /** @type {[Content, number][]} */
  const parts = waitsFor.map(({ operator, share }) => [
    operator === id ? "Each other" : operatorButton(scene.graph, operator),
    share,
  ]);
  for (const { name, share } of namedWaits) parts.push([name, share]);
  parts.push(["An unknown thread", parked ?? 0]);
  if (parts.every(([, share]) => share < LEAST_SHOWN)) return null;
  const explained = parts.reduce((sum, [, share]) => sum + share, 0);
  parts.push(["Something unseen", (awaiting ?? 0) - explained]);
  return partList(scene, "Workers wait for", "var(--awaiting)", parts);
}
