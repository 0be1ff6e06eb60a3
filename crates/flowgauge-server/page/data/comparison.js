// The comparison of the run with its baseline.

import { setView } from "./address.js";
import { Remote, address, call, every } from "./api.js";
import { previewSettings, saveSettings } from "./settings.js";
import { state } from "./state.js";

/** @import { Comparison, Frame, OperatorChange } from "./types.js" */

/** No more removed operators, or links, than this are drawn. The table lists the same ones. */
const MAX_REMOVED = 500;

/**
 * @typedef {object} Changes
 * @property {Comparison} comparison
 * @property {Map<string, OperatorChange>} operators
 * @property {{ operators: [string, string][], links: [string, string][] }} removed
 */

/** @type {Remote<Comparison>} */
const remote = new Remote();
/** @type {Changes | null} */
let changes = null;
let uploads = 0;

/**
 * The run's baseline: the one in the address, or the run that it was started to be compared with,
 * or the workflow's.
 * @param {Frame} frame
 */
export function baselineOf({ run }) {
  const baseline = state.view.baseline ?? run.labels.baseline ?? state.settings.baseline;
  return baseline === "none" || baseline === run.id ? null : baseline;
}

/**
 * @param {Frame} frame
 * @returns {{ changes: Changes | null, error: string | null }}
 */
export function readComparison(frame) {
  const baseline = baselineOf(frame);
  if (!baseline) return { changes: null, error: null };
  const url = address("compare", { run: frame.run.id, baseline });
  const seconds = 1 + frame.items.state.length / 500;
  const { value, error } = remote.read(url, every(frame, seconds), `${url} ${uploads}`);
  if (value !== changes?.comparison) changes = value && index(value);
  return { changes, error };
}

/**
 * @param {Comparison} comparison
 * @returns {Changes}
 */
function index(comparison) {
  /** @type {<T extends { presence: string }>(rows: T[]) => T[]} */
  const removed = (rows) => rows.filter((row) => row.presence === "removed").slice(0, MAX_REMOVED);
  return {
    comparison,
    operators: new Map(comparison.operators.map((operator) => [operator.id, operator])),
    removed: {
      operators: removed(comparison.operators).map(({ id, name }) => [id, name || id]),
      links: removed(comparison.links).map(({ source, target }) => [source, target]),
    },
  };
}

/** Only in this view. The workflow keeps its baseline, for other tabs and other users. */
export function stopComparing() {
  setView({ baseline: "none" });
}

/** @param {string | null} baseline The workflow's new baseline: a run's id, or null for none. */
export function chooseBaseline(baseline) {
  saveSettings({ baseline });
  overrideLabel(baseline);
}

/** @param {File} file A JSON report or a run file. */
export async function uploadBaseline(file) {
  await call("PUT", address("baseline", { run: state.frame?.run.id }), file);
  uploads += 1;
  previewSettings({ baseline: "upload" });
  overrideLabel("upload");
}

/** @param {string | null} baseline */
function overrideLabel(baseline) {
  setView({ baseline: state.frame?.run.labels.baseline ? (baseline ?? "none") : null });
}
