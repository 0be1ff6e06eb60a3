// An operator's slots, and the way from its threads to a profiler.

import { h } from "../lib/dom.js";
import { exact, known, percent, slotsInUse } from "../lib/format.js";
import { hasEnded } from "../lib/words.js";
import { facts, meter, period, section } from "./parts.js";

/** @import { Scene } from "../data/scene.js" */
/** @import { OperatorFigures } from "../data/types.js" */

/**
 * @param {Scene} scene
 * @param {OperatorFigures} operator
 */
export function slotSection(scene, { slots }) {
  if (!slots) return null;
  const { limit, utilization, ready, finished, inOrder } = slots;
  return section(
    "Slots",
    period(scene),
    meter(utilization, "var(--awaiting)"),
    facts(
      ["In use", slotsInUse(utilization, limit)],
      known(ready) && ready >= 0.005 && ["Ready, and not yet polled", percent(ready)],
      ["Finished so far", exact(finished)],
    ),
    inOrder &&
      h(
        "p",
        { class: "note" },
        "Slots stay empty behind the oldest piece of work, as results are taken in order.",
      ),
  );
}

/**
 * Only while the threads are known to live, since the command would fail otherwise.
 * @param {Scene} scene
 * @param {OperatorFigures} operator
 */
export function profilerSection({ frame, view, connected }, { threadIds }) {
  if (!threadIds.length || !connected || view.at !== null || hasEnded(frame.latest.state))
    return null;
  return section(
    "Inside this operator",
    null,
    h(
      "p",
      { class: "note" },
      "To see which functions take its time, run this on its machine, and then perf report:",
    ),
    h("code", { class: "command" }, `perf record -g -t ${threadIds.join(",")} -- sleep 10`),
  );
}
