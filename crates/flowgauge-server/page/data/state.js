// All that the page knows, in one object. Whoever changes it calls `changed`, and every view is
// then drawn again, once, before the next paint.

/** @import { Frame, LinkRef, Settings } from "./types.js" */
/** @import { Graph } from "./graph.js" */

/** @typedef {{ operator: string } | { scope: string } | { link: LinkRef }} Selection */
/** @typedef {{ x: number, y: number, zoom: number }} Camera The middle of the picture, and its scale. */

/**
 * What the user looks at. It is kept in the address, so that a reload or a link shows the same.
 * @typedef {object} View
 * @property {string | null} run
 * @property {boolean} pinned False while the page moves on to each newer run.
 * @property {number | null} at The moment that is replayed, in seconds.
 * @property {Selection | null} selection
 * @property {boolean} spotlight Whether all is dimmed that the verdict does not name.
 * @property {boolean} summary Whether an ended run shows its whole-run pressure.
 * @property {string | null} baseline Overrides the workflow's baseline. "none" compares with nothing.
 * @property {{ base: "auto" | "open" | "closed", open: string[], closed: string[] }} scopes
 * @property {Camera | null} camera Null while the picture fits itself to the window.
 * @property {"operators" | "links" | "time" | "hidden" | null} table Null leaves it to the graph's size.
 * @property {{ column: string, descending: boolean } | null} sort
 */

/** @returns {View} */
export function defaultView() {
  return {
    run: null,
    pinned: false,
    at: null,
    selection: null,
    spotlight: false,
    summary: false,
    baseline: null,
    scopes: { base: "auto", open: [], closed: [] },
    camera: null,
    table: null,
    sort: null,
  };
}

export const state = {
  view: defaultView(),
  /** @type {"connecting" | "open" | "lost"} */
  connection: "connecting",
  /** How often the socket has opened. Whatever was fetched before the last time may be old. */
  connections: 0,
  /** @type {{ waiting: boolean, text: string } | null} Why there is no run to show. */
  absence: null,
  /** @type {Graph | null} */
  graph: null,
  /** @type {Frame | null} */
  frame: null,
  /** @type {string | null} The id of the server's newest run. */
  newest: null,
  /**
   * Seen from the run `of`: a later run of its workflow, and the ids and workflows of other live runs.
   * @type {{ of: string, newer: string | null, live: [string, string][] } | null}
   */
  others: null,
  /** Whether the run is live, and yet no new status has come for a while. */
  silent: false,
  /** @type {Settings} */
  settings: {
    view: "runtime",
    hotThreshold: 0.8,
    layers: ["status", "heat", "flow", "workers", "suggestions"],
    allLabels: false,
    baseline: null,
    dismissed: [],
  },
  /** @type {"layers" | "download" | null} */
  menu: null,
  search: "",
  /** True from a click on Apply until the new run shows. */
  applying: false,
  /** @type {string | null} What last went wrong. */
  problem: null,
};

const QUIET_MS = 400;

/** @type {() => void} */
let draw = () => {};
let scheduled = false;
/** @type {number | undefined} */
let later;

/** @param {() => void} listener */
export function onChange(listener) {
  draw = listener;
}

export function changed() {
  if (scheduled) return;
  scheduled = true;
  requestAnimationFrame(() => {
    scheduled = false;
    clearTimeout(later);
    later = undefined;
    draw();
  });
}

/** For a change that can wait for the next frame of a live run, and so save a drawing. */
export function changedQuietly() {
  later ??= setTimeout(changed, QUIET_MS);
}

/** @param {Partial<typeof state>} change */
export function setState(change) {
  Object.assign(state, change);
  changed();
}

/**
 * Tells the user that something they asked for failed.
 * @param {string} what
 * @param {unknown} error
 */
export function report(what, error) {
  setState({ problem: `${what}: ${error instanceof Error ? error.message : error}` });
}
