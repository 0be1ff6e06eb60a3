// What the page calls the server's states, shares and verdicts.

import { HINT_TITLES } from "../data/status.js";

/** @typedef {import("../data/status.js").VerdictKind} VerdictKind */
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
  { id: "awaiting", meaning: "waiting for a reply or a lock", gist: "reply or lock" },
  { id: "runnable", meaning: "waiting for a thread", gist: "no thread" },
  { id: "paused", meaning: "held by the user", gist: "" },
]);

/** @type {Record<VerdictKind, { name: string, icon: IconName, tone: string }>} */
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

/** @param {string} rule */
export function hintTitle(rule) {
  return HINT_TITLES[rule] ?? rule;
}

/** @param {VerdictKind} kind */
export function verdictStyle(kind) {
  return VERDICTS[kind] ?? VERDICTS.none;
}

/** @type {typeof VICTIM} */
const FAILURE = { name: "Failed", icon: "alert", tone: "danger" };

/**
 * The style of a run's own verdict. That of a failed run has no kind, and is about the failure.
 * @param {Parameters<typeof verdictStyle>[0]} kind
 * @param {string} state
 */
export function runVerdictStyle(kind, state) {
  return kind === "none" && state === "failed" ? FAILURE : verdictStyle(kind);
}

/** @param {string} state */
export function stateStyle(state) {
  return STATES.find(({ id }) => id === state) ?? STATES[0];
}

/** @param {string} state */
export function hasEnded(state) {
  return ["completed", "failed", "killed", "interrupted"].includes(state);
}
