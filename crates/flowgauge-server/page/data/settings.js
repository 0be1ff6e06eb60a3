// The settings that the server keeps per workflow.

import { Remote, address, call } from "./api.js";
import { report, setState, state } from "./state.js";

/** @import { Frame, Settings } from "./types.js" */

/** @type {Remote<{ settings: Settings, warnings: string[] }>} */
const stored = new Remote();
/** @type {unknown} */
let adopted = null;
/** Writes go one after the other, so that the last change is the one that is kept. */
let writes = Promise.resolve();

/**
 * Loads the settings of the frame's workflow. Returns whether they are known.
 * @param {Frame} frame
 */
export function loadSettings({ run }) {
  const { value, error } = stored.read(
    address("settings", { run: run.id }),
    state.connections,
    run.name,
  );
  if (value && value !== adopted) {
    adopted = value;
    state.settings = value.settings;
    if (value.warnings.length) state.problem = value.warnings.join(" ");
  }
  return value !== null || error !== null;
}

/**
 * Shows a change without keeping it, as while a slider is dragged.
 * @param {Partial<Settings>} change
 */
export function previewSettings(change) {
  setState({ settings: { ...state.settings, ...change } });
}

/** @param {Partial<Settings>} change */
export function saveSettings(change) {
  previewSettings(change);
  const url = address("settings", { run: state.frame?.run.id });
  writes = writes
    .then(() => call("PUT", url, change))
    .catch((error) => report("The setting was not saved", error));
}
