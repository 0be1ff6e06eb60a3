// One run in the list of runs, with its buttons.

import { openRun } from "../data/actions.js";
import { baselineOf, chooseBaseline } from "../data/comparison.js";
import { addressOf, askToDelete, attempt, deleteRun, list, togglePin } from "../data/runs.js";
import { changed, state } from "../data/state.js";
import { stateBadge } from "../layers/status.js";
import { h } from "../lib/dom.js";
import { capitalized, date, duration, known, rate } from "../lib/format.js";
import { icon, iconButton } from "../lib/icons.js";
import { hasEnded, runVerdictStyle } from "../lib/words.js";

/** @import { RunRow } from "../data/types.js" */

/**
 * The run's row, and under it the question whether to delete the run, if that is open.
 * @param {RunRow} run
 * @param {() => void} close Closes the dialog.
 */
export function runRows(run, close) {
  const shown = run.id === state.frame?.run.id;
  const { name, tone } = runVerdictStyle(run.verdict.kind, run.state);
  const { kind, text, operators, names = operators } = run.verdict;
  const labels = Object.entries(run.labels).map(([key, value]) => `${key}=${value}`);
  const read = run.recordsReadPerSecond;
  const open = () => {
    close();
    openRun(run.id);
  };
  const row = h(
    "tr",
    { key: run.id, "data-run": run.id, "aria-current": shown },
    h(
      "td",
      {},
      h("button", { class: "text-button", title: run.name, onClick: open }, run.name),
      h("span", { class: "note" }, [run.id, ...labels].join(" · ")),
    ),
    h(
      "td",
      {},
      h("span", { class: "legend-entry" }, stateBadge(run.state), capitalized(run.state)),
    ),
    h("td", {}, date(run.startedAt)),
    h("td", {}, duration(run.elapsedSeconds)),
    h("td", {}, known(read) ? `${rate(read)} read` : rate(run.recordsPerSecond)),
    h(
      "td",
      { title: text },
      h("b", { "data-tone": tone }, name),
      h("span", { class: "note" }, kind === "none" ? text : names.slice(0, 3).join(", ")),
    ),
    h(
      "td",
      {},
      h(
        "div",
        { class: "run-actions" },
        baselineButton(run, shown, close),
        ...(list.stored ? storeButtons(run) : []),
      ),
    ),
  );
  return [row, ...(list.doomed?.id === run.id ? [question(run, list.doomed.isBaseline)] : [])];
}

/**
 * It has a row of its own, so that its button is never where the first click was.
 * @param {RunRow} run
 * @param {boolean} isBaseline
 */
function question(run, isBaseline) {
  const keep = () => {
    list.doomed = null;
    changed();
  };
  const remove = () => attempt(() => deleteRun(run));
  const warning = isBaseline ? " It is a baseline, so the comparison with it will end." : "";
  return h(
    "tr",
    { key: "question", class: "question" },
    h(
      "td",
      { colspan: 7 },
      h(
        "div",
        { class: "notice", "data-tone": "danger", role: "alert" },
        h("p", {}, `Delete this run?${warning}`),
        h("button", { class: "button danger", onClick: remove }, "Delete for good"),
        h("button", { class: "button", onClick: keep }, "Keep it"),
      ),
    ),
  );
}

/**
 * @param {RunRow} run
 * @param {boolean} shown
 * @param {() => void} close
 */
function baselineButton({ id }, shown, close) {
  if (!state.frame || shown) return shown && h("span", { class: "note" }, "Shown now");
  const chosen = baselineOf(state.frame) === id;
  const onClick = () => {
    chooseBaseline(chosen ? null : id);
    close();
  };
  return h("button", { class: "toggle", "aria-pressed": chosen, onClick }, "Baseline");
}

/** @param {RunRow} run */
function storeButtons(run) {
  const pin = () => attempt(() => togglePin(run));
  const label = "Download the run file";
  const link = { href: `${addressOf(run)}/file`, download: "", "aria-label": label, title: label };
  return [
    iconButton("pin", "Pin, so that it is never dropped", pin, { "aria-pressed": run.pinned }),
    h("a", { class: "icon-button", ...link }, icon("download")),
    list.canChange &&
      hasEnded(run.state) &&
      iconButton("trash", "Delete", () => attempt(() => askToDelete(run))),
  ];
}
