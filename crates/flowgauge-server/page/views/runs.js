// The list of runs, to open one or to compare with one. A page of it is one request.

import { openRun } from "../data/actions.js";
import { address, call } from "../data/api.js";
import { baselineOf, chooseBaseline, uploadBaseline } from "../data/comparison.js";
import { changed, state } from "../data/state.js";
import { stateBadge } from "../layers/status.js";
import { byId, h, render } from "../lib/dom.js";
import { capitalized, date, duration, rate } from "../lib/format.js";
import { icon, iconButton } from "../lib/icons.js";
import { STATES, hasEnded, runVerdictStyle } from "../lib/words.js";

/** @import { RunRow } from "../data/types.js" */

const dialog = /** @type {HTMLDialogElement} */ (byId("runs"));

const list = {
  /** @type {"open" | "compare"} */
  purpose: "open",
  filters: { name: "", label: "", state: "" },
  /** @type {RunRow[] | null} */
  rows: null,
  /** @type {string | null} */
  next: null,
  stored: false,
  canChange: false,
  /** @type {string | null} */
  message: null,
  /** @type {string | null} The run whose deletion waits for a second click. */
  doomed: null,
  /** Only the answer to the newest request is shown. */
  requests: 0,
};

dialog.onclose = changed;
dialog.addEventListener("click", ({ target }) => {
  // Only a click on the backdrop has the dialog itself as its target.
  if (target === dialog) dialog.close();
});

/** @param {typeof list.purpose} purpose */
export function showRuns(purpose) {
  const name = purpose === "compare" ? (state.frame?.run.name ?? "") : "";
  Object.assign(list, {
    purpose,
    rows: null,
    doomed: null,
    filters: { name, label: "", state: "" },
  });
  dialog.showModal();
  drawRuns();
  dialog.querySelector("input")?.focus();
  load(null);
}

/** @param {string | null} cursor Null starts from the newest run. */
function load(cursor) {
  const request = ++list.requests;
  return attempt(async () => {
    const page = await call("GET", address("runs", { ...list.filters, cursor }));
    if (request !== list.requests) return;
    const rows = [...(cursor ? (list.rows ?? []) : []), ...page.runs];
    const { next, stored, canChange } = page;
    Object.assign(list, {
      rows,
      next,
      stored,
      canChange,
      message: page.warnings?.join(" ") || null,
    });
  });
}

/** @param {() => Promise<unknown>} work */
async function attempt(work) {
  list.message = null;
  await work().catch((error) => (list.message = `${capitalized(error.message)}.`));
  changed();
}

export function drawRuns() {
  const { purpose, rows, message, next } = list;
  if (!dialog.open) return render(dialog);
  const title = purpose === "compare" ? "Choose a baseline" : "Runs";
  const filtered = Object.values(list.filters).some(Boolean);
  render(
    dialog,
    h(
      "div",
      { class: "dialog-head" },
      h("h2", { id: "runs-title" }, title),
      state.frame &&
        fileButton("Upload a baseline", async (file) =>
          uploadBaseline(file).then(() => dialog.close()),
        ),
      list.canChange &&
        fileButton("Import a run", (file) => call("POST", "api/runs", file).then(() => load(null))),
      iconButton("close", "Close", () => dialog.close()),
    ),
    h(
      "div",
      { class: "filters" },
      textFilter("name", "Workflow name"),
      textFilter("label", "Label, as key=value"),
      stateFilter(),
    ),
    message &&
      h("p", { class: "notice", "data-tone": "danger", role: "alert" }, icon("alert"), message),
    h(
      "div",
      { class: "run-list" },
      rows === null && !message && h("p", { class: "note" }, "Loading…"),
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
 * @param {string} label
 * @param {(file: File) => Promise<unknown>} use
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

/** @param {keyof typeof list.filters} filter */
function filterProps(filter) {
  /** @param {{ target: HTMLInputElement }} event */
  const onChange = ({ target }) => {
    list.filters[filter] = target.value.trim();
    load(null);
  };
  return { value: list.filters[filter], onChange };
}

/**
 * @param {"name" | "label"} filter
 * @param {string} label
 */
function textFilter(filter, label) {
  return h("input", { "aria-label": label, placeholder: label, ...filterProps(filter) });
}

function stateFilter() {
  const options = STATES.slice(2).map(({ id }) => h("option", { value: id }, capitalized(id)));
  const any = h("option", { value: "" }, "Any state");
  return h("select", { "aria-label": "State", ...filterProps("state") }, any, options);
}

/** @param {RunRow[]} rows */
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
    h("tbody", {}, rows.map(runRow)),
  );
}

/** @param {RunRow} run */
function runRow(run) {
  const shown = run.id === state.frame?.run.id;
  const { name, tone } = runVerdictStyle(run.verdict.kind, run.state);
  const { kind, text, operators } = run.verdict;
  const labels = Object.entries(run.labels).map(([key, value]) => `${key}=${value}`);
  const open = () => {
    dialog.close();
    openRun(run.id);
  };
  return h(
    "tr",
    { key: run.id, "data-run": run.id, "aria-current": shown },
    h(
      "td",
      {},
      h("button", { class: "text-button", onClick: open }, run.name),
      h("span", { class: "note" }, [run.id, ...labels].join(" · ")),
    ),
    h(
      "td",
      {},
      h("span", { class: "legend-entry" }, stateBadge(run.state), capitalized(run.state)),
    ),
    h("td", {}, date(run.startedAt)),
    h("td", {}, duration(run.elapsedSeconds)),
    h("td", {}, rate(run.recordsPerSecond)),
    h(
      "td",
      { title: text },
      h("b", { "data-tone": tone }, name),
      h("span", { class: "note" }, kind === "none" ? text : operators.slice(0, 3).join(", ")),
    ),
    h(
      "td",
      {},
      h(
        "div",
        { class: "run-actions" },
        baselineButton(run, shown),
        ...(list.stored ? storeButtons(run) : []),
      ),
    ),
  );
}

/**
 * @param {RunRow} run
 * @param {boolean} shown
 */
function baselineButton({ id }, shown) {
  if (!state.frame || shown) return shown && h("span", { class: "note" }, "Shown now");
  const chosen = baselineOf(state.frame) === id;
  const onClick = () => {
    chooseBaseline(chosen ? null : id);
    dialog.close();
  };
  return h("button", { class: "toggle", "aria-pressed": chosen, onClick }, "Baseline");
}

/** @param {RunRow} run */
function storeButtons(run) {
  const url = `api/runs/${encodeURIComponent(run.id)}`;
  const pin = () =>
    attempt(async () => {
      await call(run.pinned ? "DELETE" : "PUT", `${url}/pin`);
      run.pinned = !run.pinned;
    });
  const remove = () =>
    attempt(async () => {
      const confirmed = list.doomed === run.id;
      list.doomed = confirmed ? null : run.id;
      if (!confirmed) return;
      await call("DELETE", url);
      list.rows = list.rows?.filter((row) => row !== run) ?? null;
      if (run.id === state.frame?.run.id) openRun(null);
    });
  const label = "Download the run file";
  return [
    iconButton("pin", "Pin, so that it is never dropped", pin, { "aria-pressed": run.pinned }),
    h(
      "a",
      {
        class: "icon-button",
        href: `${url}/file`,
        download: "",
        "aria-label": label,
        title: label,
      },
      icon("download"),
    ),
    list.canChange &&
      hasEnded(run.state) &&
      (list.doomed === run.id
        ? h("button", { class: "button danger", onClick: remove }, "Delete for good")
        : iconButton("trash", "Delete", remove)),
  ];
}
