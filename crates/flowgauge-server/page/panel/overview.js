// The panel while nothing is selected: what would help, why, and the run's own figures.

import { activeSuggestions, showVerdict } from "../data/actions.js";
import { applyButton, dismissButton, suggestionTitle, workersOf } from "../layers/suggestions.js";
import { h } from "../lib/dom.js";
import { compact, date, duration, exact, known } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { verdictStyle } from "../lib/words.js";
import { hintList } from "./hints.js";
import { latencySection, slowestPath } from "./latency.js";
import {
  differences,
  facts,
  gainHeading,
  meter,
  operatorButton,
  period,
  section,
} from "./parts.js";
import { topList } from "./top.js";

/** @import { Scene } from "../data/scene.js" */
/** @import { Evidence, Suggestion } from "../data/types.js" */

/** With more operators than this, where the time goes cannot be seen in the graph, and comes first. */
const LARGE_GRAPH = 30;

/** @type {Record<string, string | undefined>} The colours of the evidence that is a share of time. */
const SHARE_COLORS = {
  busy: "var(--busy)",
  busiestWorker: "var(--busy)",
  threadLoad: "var(--busy)",
  blocked: "var(--blocked)",
  starved: "var(--starved)",
  starvedOutside: "var(--starved)",
  awaiting: "var(--awaiting)",
};

/** @param {Scene} scene */
export function overview(scene) {
  const { graph, frame, changes } = scene;
  const { verdict, hints, hintCount } = frame;
  const isLarge = graph.operatorCount > LARGE_GRAPH;
  const suggestions = activeSuggestions(scene);
  const evidence = verdict.evidence ?? [];
  const hintSection = section(
    "Hints",
    hintCount > hints.length ? `first ${hints.length} of ${exact(hintCount)}` : null,
    hints.length ? hintList(graph, hints, true) : h("p", { class: "note" }, "Nothing stands out."),
  );
  return [
    h("h2", { class: "visually-hidden" }, "Overview"),
    changes &&
      section(
        "Against the baseline",
        null,
        differences(
          ["Finished per second", changes.comparison.run.recordsFinishedPerSecond, compact],
          // The totals of a run that still goes on say nothing against those of a whole one.
          scene.ended && ["Records finished", changes.comparison.run.recordsFinished, compact],
          scene.ended && ["Duration", changes.comparison.run.seconds, duration],
          known(changes.comparison.run.latency.p99Seconds.after) && [
            "99% of records within",
            changes.comparison.run.latency.p99Seconds,
            duration,
          ],
        ),
        changes.comparison.notes.map((note) => h("p", { class: "note" }, note)),
      ),
    suggestions.length > 0 &&
      section(
        "What would help",
        null,
        suggestions.map((item) => suggestionCard(scene, item)),
      ),
    cycle(scene),
    verdict.victims.length > 0 &&
      section(
        "Held up, and not the cause",
        null,
        h(
          "ul",
          { class: "plain" },
          verdict.victims.map((id) => h("li", {}, operatorButton(graph, id))),
        ),
      ),
    isLarge && topList(scene),
    isLarge && hintSection,
    evidence.length > 0 &&
      section(
        "Evidence",
        period(scene),
        h(
          "ul",
          { class: "evidence" },
          evidence.map((item) => evidenceRow(graph, item)),
        ),
      ),
    !isLarge && hintSection,
    latencySection(scene, "From end to end", frame.run.latency),
    slowestPath(scene),
    otherParts(scene),
    !isLarge && topList(scene),
    runFacts(scene),
  ];
}

/**
 * @param {Scene} scene
 * @param {Suggestion} suggestion
 */
export function suggestionCard(scene, suggestion) {
  const { id, speedup, text } = suggestion;
  return h(
    "div",
    { key: id, class: "suggestion" },
    h(
      "div",
      { class: "suggestion-head" },
      known(speedup)
        ? gainHeading(suggestion)
        : [h("b", { class: "gain none" }, suggestionTitle(suggestion)), h("span")],
      applyButton(scene, suggestion),
      dismissButton(suggestion),
    ),
    h("p", {}, scene.graph.abbreviate(text, [...workersOf(suggestion).keys()])),
  );
}

/** @param {Scene} scene */
function otherParts({ graph, frame: { otherVerdicts, idleParts } }) {
  /** @param {import("../data/types.js").Verdict} other */
  const part = (other) =>
    h(
      "button",
      { class: "part", onClick: () => showVerdict(graph, other) },
      h("b", { "data-tone": verdictStyle(other.kind).tone }, verdictStyle(other.kind).name),
      graph.abbreviate(other.text, other.operators.slice(0, 8)),
    );
  return (
    (otherVerdicts.length > 0 || idleParts) &&
    section(
      "Other parts of the workflow",
      null,
      otherVerdicts.map(part),
      idleParts &&
        h(
          "details",
          { key: "idle", class: "idle-parts" },
          h("summary", {}, icon("right"), idleParts.text),
          idleParts.verdicts.map(part),
        ),
    )
  );
}

/**
 * @param {Scene["graph"]} graph
 * @param {Evidence} evidence
 */
function evidenceRow(graph, { figure, value, text, operator, link }) {
  const color = SHARE_COLORS[figure];
  const named = link ? [link.source, link.target] : [operator ?? ""];
  return h("li", {}, graph.abbreviate(text, named), color && meter(value, color));
}

/** @param {Scene} scene */
function cycle({ graph, frame }) {
  const waits = (frame.verdict.cycle ?? []).map(({ operator, waitsFor, blocked, reply }) =>
    h(
      "li",
      {},
      operatorButton(graph, operator),
      blocked ? " waits for room at " : ` waits for ${reply ? "a reply" : "input"} from `,
      operatorButton(graph, waitsFor),
    ),
  );
  return waits.length > 0 && section("The cycle", null, h("ol", { class: "cycle" }, waits));
}

/** @param {Scene} scene */
function runFacts({ graph, frame: { run, cpu, throughput } }) {
  return section(
    "This run",
    null,
    facts(
      throughput.isRead && ["Records read", exact(throughput.records)],
      ["Records delivered", exact(run.records)],
      ["Operators", exact(graph.operatorCount)],
      known(cpu.usedCores) && [
        "Cores in use",
        `${cpu.usedCores.toFixed(1)} of ${compact(cpu.cores)}`,
      ],
      known(run.startedUnixSeconds) && ["Started", date(run.startedUnixSeconds * 1000)],
      ["Id", h("code", {}, run.id)],
      ...Object.entries(run.labels),
    ),
  );
}
