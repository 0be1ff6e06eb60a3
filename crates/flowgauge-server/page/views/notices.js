// Lines across the top for what the user should know, and the screen for when there is no run.

import { openRun } from "../data/actions.js";
import { stopComparing } from "../data/comparison.js";
import { setState, state } from "../data/state.js";
import { byId, h, render } from "../lib/dom.js";
import { capitalized, date } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { hasEnded } from "../lib/words.js";
import { showRuns } from "./runs.js";

/** @import { Scene } from "../data/scene.js" */

const MAX_WARNINGS = 3;

/**
 * @param {string} key
 * @param {"danger" | "work" | "calm"} tone
 * @param {string} text
 * @param {[string, () => void]} [action]
 */
function notice(key, tone, text, action) {
  return h(
    "div",
    {
      key,
      class: "notice",
      "data-notice": key,
      "data-tone": tone,
      role: tone === "danger" ? "alert" : null,
    },
    icon(key === "comparison" ? "compare" : tone === "calm" ? "arrow" : "alert"),
    h("p", {}, text),
    action && h("button", { class: "text-button", onClick: action[1] }, action[0]),
  );
}

/** @param {Scene | null} scene */
export function drawNotices(scene) {
  const { problem, connection, applying } = state;
  const lost = "The connection is lost, so this is the last known status. Reconnecting…";
  render(
    byId("notices"),
    scene && connection === "lost" && notice("lost", "danger", lost),
    problem && notice("problem", "danger", problem, ["Dismiss", () => setState({ problem: null })]),
    applying && notice("applying", "calm", "Applying the suggestion…"),
    scene && runNotices(scene),
  );
}

/** @param {Scene} scene */
function runNotices({ frame: { run, latest, warnings }, changes, comparisonError }) {
  const { newest, others } = state;
  /** @type {[string, () => void]} */
  const stop = ["Stop comparing", stopComparing];
  const newer = others?.of === run.id && hasEnded(latest.state) && !state.applying && others.newer;
  // From the server's newest run, the page moves on by itself again.
  const showNewer = () => openRun(newer && newer !== newest ? newer : null);
  return [
    run.error &&
      notice(
        "error",
        "danger",
        `The run ${run.state === "failed" ? "failed" : "ended"}: ${run.error}`,
      ),
    ...warnings.slice(0, MAX_WARNINGS).map((text) => notice(`warning ${text}`, "work", text)),
    changes && notice("comparison", "calm", compared(changes.comparison, run.name), stop),
    comparisonError &&
      notice("comparison", "work", `There is no comparison: ${comparisonError}`, stop),
    newer &&
      notice("newer", "calm", "There is a newer run of this workflow.", ["Show it", showNewer]),
  ];
}

/**
 * @param {import("../data/types.js").Comparison} comparison
 * @param {string} workflow
 */
function compared({ baseline: { id, name, startedAt }, text }, workflow) {
  const of = name === workflow ? "" : ` of ${name}`;
  return `The baseline is run ${id}${of}${startedAt ? `, from ${date(startedAt)}` : ""}. ${text}`;
}

/** @param {boolean} shown */
export function drawEmpty(shown) {
  const empty = byId("empty");
  empty.hidden = !shown;
  render(empty, shown && h("div", {}, emptyContent()));
}

function emptyContent() {
  const { absence, connection, applying } = state;
  if (connection === "lost") {
    return [
      h("h2", {}, "The server does not answer"),
      h(
        "p",
        {},
        "This page keeps trying. If the program has exited, start it again, or look at its stored runs with:",
      ),
      h("code", {}, "flowgauge serve"),
    ];
  }
  if (!absence || applying) return h("p", {}, "Loading…");
  if (absence.waiting) {
    return [
      h("h2", {}, "No run yet"),
      h("p", {}, "A workflow shows here as soon as it starts. To see one now, run:"),
      h("code", {}, "flowgauge demo"),
    ];
  }
  return [
    h("h2", {}, "This run cannot be shown"),
    h("p", {}, `${capitalized(absence.text)}.`),
    h(
      "p",
      { class: "choices" },
      h("button", { class: "primary", onClick: () => openRun(null) }, "Show the newest run"),
      h("button", { class: "button", onClick: () => showRuns("open") }, "List the runs"),
    ),
  ];
}
