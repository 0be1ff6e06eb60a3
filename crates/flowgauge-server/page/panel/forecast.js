// The worker slider. The server makes the forecast for each position.

import { Remote, address } from "../data/api.js";
import { changed, state } from "../data/state.js";
import { applyButton, workersOf } from "../layers/suggestions.js";
import { classes, h } from "../lib/dom.js";
import { capitalized, plural } from "../lib/format.js";
import { gainHeading, section } from "./parts.js";

/** @type {Remote<{ speedup: number, speedupAtLeast: number, noGain: boolean, text: string, change: { workers: Record<string, number> } }>} */
const forecasts = new Remote();
let chosen = { subject: "", workers: 0 };

/**
 * @param {import("../data/scene.js").Scene} scene
 * @param {import("../data/types.js").OperatorFigures} operator
 */
export function forecastSection(scene, { id, workers: present, parallelizable }) {
  const title = "Forecast";
  if (parallelizable === false) {
    return section(
      title,
      null,
      h("p", { class: "note" }, "The engine cannot give it more workers."),
    );
  }
  const { run, suggestions } = scene.frame;
  const subject = `${run.id} ${id}`;
  const suggested = suggestions.map((item) => workersOf(item).get(id)).find(Boolean) ?? 0;
  const workers =
    chosen.subject === subject ? chosen.workers : suggested || Math.max(1, 2 * present);
  const url = address("forecast", { run: run.id, at: scene.view.at, operator: id, workers });
  // A forecast is a pass over the whole graph, so that of a large one is renewed less often.
  const seconds = 1 + scene.graph.operatorCount / 1000;
  const version = `${state.connections} ${run.state} ${Math.floor(run.elapsedSeconds / seconds)}`;
  const { value, error } = forecasts.read(url, version, subject);
  const current = value?.change.workers[id] === workers;
  /** @param {{ target: HTMLInputElement }} event */
  const onInput = ({ target }) => {
    chosen = { subject, workers: target.valueAsNumber };
    changed();
  };
  const max = Math.max(16, 4 * present, suggested, workers);
  return section(
    title,
    `it has ${plural(present, "worker")}`,
    h(
      "div",
      { class: "slider" },
      h("label", { for: "workers" }, "Workers"),
      h("input", { id: "workers", type: "range", min: 1, max, value: workers, onInput }),
      h("b", {}, workers),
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
          workers !== present &&
            applyButton(scene, { kind: "BUMP_WORKERS", operator: id, workers }),
        ),
        h("p", {}, value.text),
      ),
  );
}
