// What the page calls the server's states, shares and verdicts.

/** @typedef {import("./icons.js").IconName} IconName */

/** The states, in the order of their numbers in a frame. */
export const STATES = /** @type {const} */ ([
  { id: "unknown", icon: "minus" },
  { id: "ready", icon: "dots" },
  { id: "running", icon: "dot" },
  { id: "paused", icon: "pause" },
  { id: "completed", icon: "check" },
  { id: "failed", icon: "close" },
  { id: "killed", icon: "stop" },
  { id: "interrupted", icon: "alert" },
]);

/** The parts of a worker's time. */
export const SHARES = /** @type {const} */ ([
  { id: "busy", meaning: "working", gist: "" },
  { id: "blocked", meaning: "waiting for room downstream", gist: "output full" },
  { id: "starved", meaning: "waiting for input", gist: "no input" },
  { id: "awaiting", meaning: "waiting on something outside", gist: "outside" },
  { id: "runnable", meaning: "waiting for a thread", gist: "no thread" },
  { id: "paused", meaning: "held by the user", gist: "" },
]);

/** @type {Record<string, { name: string, icon: IconName, tone: string }>} */
const VERDICTS = {
  deadlock: { name: "Deadlock", icon: "cycle", tone: "danger" },
  stalled: { name: "Stalled", icon: "clock", tone: "danger" },
  "link-bound": { name: "Link-bound", icon: "link", tone: "link" },
  skew: { name: "Skew", icon: "bars", tone: "work" },
  bottleneck: { name: "Bottleneck", icon: "neck", tone: "work" },
  "input-bound": { name: "Input-bound", icon: "inflow", tone: "calm" },
  none: { name: "No verdict", icon: "dots", tone: "none" },
};

/** @type {{ name: string, icon: IconName, tone: string }} What only waits for a verdict's cause. */
export const VICTIM = { name: "Held up", icon: "clock", tone: "none" };

/** @type {Record<string, string>} */
const HINTS = {
  AMPLIFICATION: "Rows multiply",
  BACKLOG_GROWING: "A queue keeps growing",
  IDLE_HEAVY: "Mostly waiting",
  JOIN_HIGH_FANIN_LOW_FANOUT: "A join keeps little",
  LINK_CREDIT_TOO_SMALL: "A buffer is too small",
  LOW_PARALLELISM_HOT_OP: "Too few workers",
  RUNTIME_OUTLIER: "Far more work than others",
  SCAN_FULL_TABLE_NO_FILTER: "A scan without a filter",
  UPSTREAM_OVERPRODUCTION: "Rows are dropped late",
  WORKER_SKEW: "Uneven load",
};

/** @param {string} rule */
export function hintTitle(rule) {
  return HINTS[rule] ?? rule;
}

/** @param {string} kind */
export function verdictStyle(kind) {
  return VERDICTS[kind] ?? VERDICTS.none;
}

/** @param {string} state */
export function stateStyle(state) {
  return STATES.find(({ id }) => id === state) ?? STATES[0];
}

/** @param {string} state */
export function hasEnded(state) {
  return ["completed", "failed", "killed", "interrupted"].includes(state);
}
