// The dialog with the list of runs, to open one or to compare with one.

import { chooseBaseline, uploadBaseline } from "../data/comparison.js";
import { attempt, importRun, list, load, noFilters, refresh } from "../data/runs.js";
import { changed, state } from "../data/state.js";
import { byId, h, render } from "../lib/dom.js";
import { capitalized } from "../lib/format.js";
import { icon, iconButton } from "../lib/icons.js";
import { STATES } from "../lib/words.js";
import { runRows } from "./run-row.js";

/** @typedef {keyof typeof list.filters} Filter */

const REFRESH_MS = 3000;
/** A request goes out once typing has paused for this long. */
const TYPING_MS = 150;

const dialog = /** @type {HTMLDialogElement} */ (byId("runs"));
const close = () => dialog.close();

/** @type {number | undefined} */
let refresher;
/** @type {number | undefined} */
let typing;

dialog.onclose = changed;
dialog.addEventListener("click", ({ target }) => {
  // Only a click on the backdrop has the dialog itself as its target.
  if (target === dialog) close();
});
dialog.addEventListener(
  "click",
  (event) => {
    // The first click of a double click may have moved another button under the pointer.
    const isInList = event.target instanceof Element && event.target.closest(".run-list");
    if (event.detail < 2 || !isInList) return;
    event.stopPropagation();
    event.preventDefault();
  },
  { capture: true },
);

/**
 * @param {typeof list.purpose} purpose
 * @param {Partial<typeof list.filters>} [chosen]
 */
export function showRuns(purpose, chosen = {}) {
  const name = purpose === "compare" ? (state.frame?.run.name ?? "") : "";
  const filters = { ...noFilters(), name, ...chosen };
  Object.assign(list, { purpose, filters, rows: null, doomed: null, problem: null, outcome: null });
  dialog.showModal();
  drawRuns();
  byId("run-search").focus();
  load(null);
  clearInterval(refresher);
  refresher = setInterval(() => {
    // Rows hold still under the pointer, so that a click does not land on another run.
    const isAimedAt = dialog.querySelector(".run-actions:hover") !== null;
    if (!dialog.open) clearInterval(refresher);
    else if (!document.hidden && !isAimedAt) refresh();
  }, REFRESH_MS);
}

export function drawRuns() {
  const { purpose, rows, problem, outcome, next } = list;
  if (!dialog.open) return render(dialog);
  const title = purpose === "compare" ? "Choose a baseline" : "Runs";
  const filtered = Object.values(list.filters).some(Boolean);
  const clearBaseline = () => {
    chooseBaseline(null);
    close();
  };
  render(
    dialog,
    h(
      "div",
      { class: "dialog-head" },
      h("h2", { id: "runs-title" }, title),
      purpose === "compare" &&
        state.settings.baseline &&
        h("button", { class: "button", onClick: clearBaseline }, "Clear the workflow's baseline"),
      state.frame && fileButton("Upload a baseline", (file) => uploadBaseline(file).then(close)),
      list.canChange && fileButton("Import a run", importRun),
      iconButton("close", "Close", close),
    ),
    filters(),
    problem && message(problem, true),
    outcome && message(outcome.text, outcome.failed),
    h(
      "div",
      { class: "run-list" },
      rows === null && !problem && h("p", { class: "note" }, "Loading…"),
      rows?.length === 0 &&
        h(
          "p",
          { class: "note" },
          filtered ? "No run matches. Clear a filter." : "There is no run yet. Start a workflow.",
        ),
      rows && rows.length > 0 && runTable(rows),
      next && h("button", { class: "button", onClick: () => load(next) }, "Show older runs"),
      rows &&
        !list.stored &&
        h("p", { class: "note" }, "This program stores no runs, so only its latest are listed."),
    ),
  );
}

/**
 * @param {string} text
 * @param {boolean} failed
 */
function message(text, failed) {
  const [tone, role] = failed ? ["danger", "alert"] : ["calm", "status"];
  return h(
    "p",
    { class: "notice", "data-tone": tone, role },
    icon(failed ? "alert" : "check"),
    text,
  );
}

/**
 * @param {string} label
 * @param {(file: File) => Promise<string | void>} use
 */
function fileButton(label, use) {
  /** @param {{ target: HTMLInputElement }} event */
  const onChange = ({ target }) => {
    const file = target.files?.[0];
    if (file) attempt(() => use(file)).then(() => (target.value = ""));
  };
  const input = h("input", { type: "file", class: "visually-hidden", onChange });
  return h("label", { class: "button" }, icon("upload"), label, input);
}

/**
 * @param {Filter} filter
 * @param {string} value
 */
function setFilter(filter, value) {
  list.filters[filter] = value.trim();
  list.doomed = null;
  clearTimeout(typing);
  typing = setTimeout(() => load(null), TYPING_MS);
  changed();
}

/** @param {Filter} filter */
function onInput(filter) {
  return (/** @type {{ target: HTMLInputElement }} */ { target }) =>
    setFilter(filter, target.value);
}

function filters() {
  const { name, pinned, state: chosenState } = list.filters;
  /** @type {(filter: Filter, label: string) => import("../lib/dom.js").Child} */
  const text = (filter, label) =>
    h("input", {
      id: `run-${filter}`,
      autocomplete: "off",
      "aria-label": label,
      placeholder: label,
      onInput: onInput(filter),
    });
  /** @type {(filter: Filter, label: string) => import("../lib/dom.js").Child} */
  const day = (filter, label) =>
    h("label", {}, label, h("input", { type: "date", onInput: onInput(filter) }));
  /** @type {(filter: Filter, next: string, label: string) => import("../lib/dom.js").Child} */
  const toggle = (filter, next, label) =>
    h(
      "button",
      { class: "toggle", "aria-pressed": !next, onClick: () => setFilter(filter, next) },
      label,
    );
  const workflow = list.purpose === "compare" && state.frame?.run.name;
  return h(
    "div",
    { class: "filters" },
    text("search", "Part of a name, or an id"),
    text("label", "Label, as key=value"),
    h(
      "select",
      { "aria-label": "State", value: chosenState, onInput: onInput("state") },
      h("option", { value: "" }, "Any state"),
      STATES.slice(2).map(({ id }) => h("option", { value: id }, capitalized(id))),
    ),
    day("since", "From"),
    day("until", "To"),
    list.stored && toggle("pinned", pinned ? "" : "true", "Pinned"),
    workflow && toggle("name", name ? "" : workflow, "This workflow"),
  );
}

/** @param {import("../data/types.js").RunRow[]} rows */
function runTable(rows) {
  const heads = ["Workflow", "State", "Started", "Duration", "Throughput", "Verdict"];
  const actions = h("th", {}, h("span", { class: "visually-hidden" }, "Actions"));
  return h(
    "table",
    {},
    h(
      "thead",
      {},
      h(
        "tr",
        {},
        heads.map((head) => h("th", {}, head)),
        actions,
      ),
    ),
    h(
      "tbody",
      {},
      rows.flatMap((run) => runRows(run, close)),
    ),
  );
}
