// What every view draws from: one frame with its graph, and what goes with them.

import { hasEnded } from "../lib/words.js";
import { readComparison } from "./comparison.js";
import { loadSettings } from "./settings.js";
import { state } from "./state.js";

/**
 * @typedef {object} Scene
 * @property {import("./graph.js").Graph} graph
 * @property {import("./types.js").Frame} frame
 * @property {import("./types.js").Settings} settings
 * @property {import("./state.js").View} view
 * @property {boolean} connected
 * @property {boolean} ended Whether the frame is the report of a whole run.
 * @property {import("./comparison.js").Changes | null} changes
 * @property {string | null} comparisonError
 */

/**
 * Null until there is a run and its settings are known, so that no default flashes by.
 * @returns {Scene | null}
 */
export function currentScene() {
  const { graph, frame } = state;
  const connected = state.connection === "open";
  if (!graph || !frame || (!loadSettings(frame) && connected)) return null;
  const { changes, error } = readComparison(frame);
  return {
    graph,
    frame,
    settings: state.settings,
    view: state.view,
    connected,
    ended: hasEnded(frame.run.state),
    changes,
    comparisonError: error,
  };
}
