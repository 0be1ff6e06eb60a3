// The list of runs in the dialog: its filters, its pages, and what can be done to a stored run.

import { capitalized } from "../lib/format.js";
import { openRun } from "./actions.js";
import { setView } from "./address.js";
import { address, call } from "./api.js";
import { baselineOf } from "./comparison.js";
import { previewSettings } from "./settings.js";
import { changed, state } from "./state.js";

/** @import { RunRow } from "./types.js" */

/** The most rows that the server gives at once. */
const LARGEST_PAGE = 1000;

/** `name` is a whole workflow name. `since` and `until` are days in the user's time zone. */
export function noFilters() {
  return { name: "", search: "", label: "", state: "", since: "", until: "", pinned: "" };
}

export const list = {
  /** @type {"open" | "compare"} */
  purpose: "open",
  filters: noFilters(),
  /** @type {RunRow[] | null} */
  rows: null,
  /** @type {string | null} */
  next: null,
  stored: false,
  canChange: false,
  /** @type {string | null} What is wrong with the filters or the store. */
  problem: null,
  /** @type {{ text: string, failed: boolean } | null} How the user's last action went. */
  outcome: null,
  /** @type {{ id: string, isBaseline: boolean } | null} The run whose deletion waits for a yes. */
  doomed: null,
};

/** Only the answer to the newest request is shown. */
let requests = 0;
let answered = 0;
let pages = 1;

/** @param {string | null} cursor Null starts from the newest run. */
export function load(cursor) {
  pages = cursor ? pages + 1 : 1;
  return fetchRows(cursor ? (list.rows ?? []) : [], { cursor });
}

/** Fetches the rows that are shown again, unless that would move one while the user acts on it. */
export function refresh() {
  const limit = pages > 1 ? 100 * pages : null;
  if (answered === requests && !list.doomed && (limit ?? 0) <= LARGEST_PAGE)
    fetchRows([], { limit });
}

/**
 * @param {RunRow[]} earlier
 * @param {Record<string, string | number | null>} paging
 * @returns {Promise<RunRow[]>} The rows of this answer, also if a newer request has replaced it.
 */
async function fetchRows(earlier, paging) {
  const request = ++requests;
  const { since, until, label, ...others } = list.filters;
  // A label is half typed until it has its `=`.
  const filters = { ...others, label: label.includes("=") ? label : "" };
  const days = { since: midnight(since, 0), until: midnight(until, 1) };
  const answer = await call("GET", address("runs", { ...filters, ...days, ...paging })).then(
    ({ runs, next, stored, canChange, warnings }) => {
      const problem = warnings?.join(" ") || null;
      return { rows: [...earlier, ...runs], next, stored, canChange, problem };
    },
    (error) => ({ problem: `${capitalized(error.message)}.` }),
  );
  if (request === requests) {
    answered = request;
    Object.assign(list, answer);
    changed();
  }
  return "rows" in answer ? answer.rows : [];
}

/**
 * The start of a day of the user's, or of one some days later, in UTC.
 * @param {string} day
 * @param {number} later
 */
function midnight(day, later) {
  const moment = new Date(`${day}T00:00`);
  moment.setDate(moment.getDate() + later);
  return moment.getTime() > 0 ? moment.toISOString() : null;
}

/** @param {() => Promise<string | void>} work It may resolve to a sentence on what it did. */
export async function attempt(work) {
  list.outcome = null;
  list.outcome = await work().then(
    (text) => (text ? { text, failed: false } : null),
    (error) => ({ text: `${capitalized(error.message)}.`, failed: true }),
  );
  changed();
}

/** @param {RunRow} run */
export function addressOf({ id }) {
  return `api/runs/${encodeURIComponent(id)}`;
}

/** An answer that is under way may be from before a change, and must not undo it in the list. */
function dropPendingAnswer() {
  answered = ++requests;
}

/** @param {RunRow} run */
export async function togglePin(run) {
  const pinned = !run.pinned;
  await call(pinned ? "PUT" : "DELETE", `${addressOf(run)}/pin`);
  dropPendingAnswer();
  list.rows = list.rows?.map((row) => (row.id === run.id ? { ...row, pinned } : row)) ?? null;
}

/** @param {File} file */
export async function importRun(file) {
  const { id, name } = await call("POST", "api/runs", file);
  const isListed = (await load(null)).some((row) => row.id === id);
  return `Imported run ${id} of ${name}.${isListed ? "" : " To see it, search for its id."}`;
}

/** @param {RunRow} run */
export async function askToDelete({ id }) {
  const isShownBaseline = state.frame !== null && baselineOf(state.frame) === id;
  list.doomed = { id, isBaseline: isShownBaseline || (await isStoredBaseline(id)) };
}

/** @param {string} run */
async function isStoredBaseline(run) {
  // The settings are found through the run's file, and a damaged file must still be deletable.
  const answer = await call("GET", address("settings", { run })).catch(() => null);
  return answer?.settings.baseline === run;
}

/** @param {RunRow} run */
export async function deleteRun(run) {
  const { id } = run;
  list.doomed = null;
  // Once the run is gone it no longer names its workflow, so the setting is cleared first.
  const wasBaseline = await isStoredBaseline(id);
  /** @param {string | null} baseline */
  const setBaseline = (baseline) => call("PUT", address("settings", { run: id }), { baseline });
  if (wasBaseline) await setBaseline(null);
  await call("DELETE", addressOf(run)).catch(async (error) => {
    if (wasBaseline) await setBaseline(id);
    throw error;
  });
  dropPendingAnswer();
  list.rows = list.rows?.filter((row) => row.id !== id) ?? null;
  if (state.settings.baseline === id) previewSettings({ baseline: null });
  if (id === state.frame?.run.id) openRun(null);
  else if (state.frame && baselineOf(state.frame) === id) setView({ baseline: "none" });
  return `Deleted run ${id}.`;
}
