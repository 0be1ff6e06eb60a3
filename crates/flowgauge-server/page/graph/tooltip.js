// The figures of what the pointer or the keyboard is on.

import { HEAT_VIEWS } from "../layers/heat.js";
import { entry, swatch } from "../layers/legend.js";
import { byId, h, render } from "../lib/dom.js";
import {
  UNKNOWN,
  capitalized,
  compact,
  duration,
  known,
  percent,
  plural,
  rate,
} from "../lib/format.js";
import { SHARES, STATES } from "../lib/words.js";
import { facts } from "../panel/parts.js";
import { stageSize, toStageX } from "./camera.js";
import { hover } from "./input.js";

/** @import { Scene } from "../data/scene.js" */

/** The same as in style/stage.css. */
const WIDTH = 264;
const GAP = 14;

const tooltip = byId("tooltip");

/** @param {Scene} scene */
export function drawTooltip(scene) {
  const target = hover?.target;
  const content =
    target && ("item" in target ? ofItem(scene, target.item) : ofLink(scene, target.link));
  tooltip.hidden = !content;
  if (!hover || !content) return;
  render(tooltip, content);
  // It opens beside a card and not over it, on the side that has room.
  const { x, y } = hover.point;
  const box = "item" in hover.target ? scene.graph.boxOfItem.get(hover.target.item) : undefined;
  const [left, right] = box ? [box.x, box.x + box.width].map(toStageX) : [x, x];
  const fitsRight = right + GAP + WIDTH <= stageSize.width;
  const across = Math.max(0, fitsRight ? right + GAP : left - GAP - WIDTH);
  tooltip.style.translate = `${across}px calc(${y}px - ${Math.round((100 * y) / stageSize.height)}%)`;
}

/**
 * @param {string} title
 * @param {string} subtitle
 */
function heading(title, subtitle) {
  return [h("b", { class: "title" }, title), h("p", { class: "note" }, subtitle)];
}

/**
 * @param {Scene} scene
 * @param {number} item
 */
function ofItem({ graph, frame: { items }, settings, view }, item) {
  // The side panel says all of this about what is selected.
  if (item >= items.state.length || item === graph.findItem(view.selection)) return null;
  const size = graph.isScope(item)
    ? plural(graph.sizeOf(item), "operator")
    : plural(items.workers[item], "worker");
  const score = items[settings.view][item];
  const shares = SHARES.filter(({ id }) => items[id][item] >= 0.005);
  return [
    ...heading(graph.names[item], `${capitalized(STATES[items.state[item]].id)} · ${size}`),
    facts(
      ...shares.map(({ id, meaning }) => [
        entry(swatch(`var(--${id})`), capitalized(meaning)),
        percent(items[id][item]),
      ]),
      items.workers[item] !== 1 && ["Busiest worker", percent(items.busiestWorker[item])],
      ["Records in", compact(items.recordsIn[item])],
      ["Records out", compact(items.recordsOut[item])],
      known(items.recordSeconds[item]) && [
        "A record's mean time",
        duration(items.recordSeconds[item]),
      ],
      ["Time at work", duration(items.inclusiveSeconds[item])],
      [`${HEAT_VIEWS[settings.view].name} heat`, known(score) ? score.toFixed(2) : UNKNOWN],
    ),
  ];
}

/**
 * @param {Scene} scene
 * @param {number} link
 */
function ofLink({ graph, frame: { links }, ended, connected }, link) {
  if (link >= graph.links.length) return null;
  const bundled = graph.routeOfLink[link]?.links.length ?? 1;
  const when = ended ? "Over the whole run" : connected ? "Now" : "Last known";
  return [
    ...heading(
      graph.nameOfLink(graph.linkRef(link)),
      bundled > 1 ? `${when}, the most pressed of ${bundled} links` : when,
    ),
    facts(
      [graph.undirectedLinks.has(link) ? "Waits" : "Senders blocked", percent(links.blocked[link])],
      !graph.inferredLinks.has(link) && ["Credit in use", percent(links.utilization[link])],
      known(links.queueWaitSeconds[link]) && [
        "Mean wait in the queue",
        duration(links.queueWaitSeconds[link]),
      ],
      !graph.inferredLinks.has(link) && ["Records", rate(links.recordsPerSecond[link])],
      links.refusedPerSecond[link] > 0 && ["Refused", rate(links.refusedPerSecond[link])],
      links.droppedPerSecond[link] > 0 && ["Dropped", rate(links.droppedPerSecond[link])],
    ),
  ];
}
