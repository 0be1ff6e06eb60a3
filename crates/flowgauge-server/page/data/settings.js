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
let writesAsked = 0;

/** Takes over what another tab has changed, whenever the user comes back to this one. */
export function followSettings() {
  addEventListener("focus", () => state.frame && send(undefined));
}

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
  send(change);
}

/**
 * Adds to a list or takes from it. Only the difference is sent, as another tab may have changed the rest.
 * @param {"layers" | "dismissed"} list
 * @param {"add" | "remove"} action
 * @param {string[]} items
 */
export function editSetting(list, action, items) {
  const others = state.settings[list].filter((item) => !items.includes(item));
  previewSettings({ [list]: action === "add" ? [...others, ...items] : others });
  send({ [list]: { [action]: items } });
}

/**
 * The answer has all settings. It is shown unless the user has changed one since.
 * @param {object | undefined} change
 */
function send(change) {
  const url = address("settings", { run: state.frame?.run.id });
  const [number, shown] = [++writesAsked, state.settings];
  writes = writes
    .then(() => call(change ? "PUT" : "GET", url, change))
    .then(({ workflow, settings }) => {
      const isLatest = number === writesAsked && state.settings === shown;
      if (isLatest && workflow === state.frame?.run.name) setState({ settings });
    })
    .catch((error) => change && report("The setting was not saved", error));
}
