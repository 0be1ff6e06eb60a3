// The slider for an operator's workers, or for its slots if it has any.
// The server makes the forecast for each position.

import { Remote, address } from "../data/api.js";
import { changed, state } from "../data/state.js";
import { applyButton, workersOf } from "../layers/suggestions.js";
import { classes, h } from "../lib/dom.js";
import { capitalized, plural } from "../lib/format.js";
import { gainHeading, section } from "./parts.js";

/** @type {Remote<{ speedup: number, speedupAtLeast: number, noGain: boolean, text: string, change: Record<"workers" | "slots", Record<string, number>> }>} */
const forecasts = new Remote();
let chosen = { subject: "", count: 0 };

/**
 * @param {import("../data/scene.js").Scene} scene
 * @param {import("../data/types.js").OperatorFigures} operator
 */
export function forecastSection(scene, { id, workers, slots, parallelizable }) {
  const title = "Forecast";
  if (parallelizable === false && !slots) {
    return section(
      title,
      null,
      h("p", { class: "note" }, "The engine cannot give it more workers."),
    );
  }
  const { run, suggestions } = scene.frame;
  const subject = `${run.id} ${id}`;
  const [varied, present] = slots
    ? /** @type {const} */ (["slots", slots.limit])
    : /** @type {const} */ (["workers", workers]);
  const suggested =
    suggestions
      .map((item) => (slots ? item.operator === id && item.slots : workersOf(item).get(id)))
      .find(Boolean) || 0;
  const count = chosen.subject === subject ? chosen.count : suggested || Math.max(1, 2 * present);
  const url = address("forecast", {
    run: run.id,
    at: scene.view.at,
    operator: id,
    [varied]: count,
  });
  // A forecast is a pass over the whole graph, so that of a large one is renewed less often.
  const seconds = 1 + scene.graph.operatorCount / 1000;
  const version = `${state.connections} ${run.state} ${Math.floor(run.elapsedSeconds / seconds)}`;
  const { value, error } = forecasts.read(url, version, subject);
  const current = value?.change[varied][id] === count;
  /** @param {{ target: HTMLInputElement }} event */
  const onInput = ({ target }) => {
    chosen = { subject, count: target.valueAsNumber };
    changed();
  };
  const max = Math.max(16, 4 * present, suggested, count);
  return section(
    title,
    `it has ${plural(present, slots ? "slot" : "worker")}`,
    h(
      "div",
      { class: "slider" },
      h("label", { for: "count" }, capitalized(varied)),
      h("input", { id: "count", type: "range", min: 1, max, value: count, onInput }),
      h("b", {}, count),
    ),
    error && h("p", { class: "note" }, `${capitalized(error)}.`),
    value &&
      h(
        "div",
        { class: classes("suggestion forecast", !current && "pending"), "aria-busy": !current },
        h(
          "div",
          { class: "suggestion-head" },
          gainHeading(value),
          !slots &&
            count !== present &&
            applyButton(scene, { kind: "BUMP_WORKERS", operator: id, workers: count }),
        ),
        h("p", {}, value.text),
      ),
  );
}
