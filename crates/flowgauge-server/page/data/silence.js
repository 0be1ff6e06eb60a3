// Notices a live run that has stopped moving on, as when its process is frozen. The socket of such a
// process stays open, and its last status would pass for the present.

import { setState, state } from "./state.js";
import { hasEnded } from "../lib/words.js";

const LEAST_PATIENCE_MS = 2500;
/** A stored run's samples are written, and looked for, a little after they are taken. */
const LAG_MS = 1500;
/** A sampler that is short of time takes its samples further apart than the interval. This much is allowed for. */
const LONGEST_GAP_SECONDS = 30;

/** @type {number | undefined} */
let timer;
let progress = "";
/** The run and the time of the last frame, and by how much that frame was ahead of the one before. */
let last = { id: "", seconds: 0, gap: 0 };

/** @param {import("./types.js").Frame} frame */
export function noteFrame({ run, latest }) {
  const now = `${run.id} ${latest.elapsedSeconds} ${latest.state}`;
  if (now === progress) return;
  progress = now;
  const seconds = latest.elapsedSeconds;
  last = {
    id: run.id,
    seconds,
    gap: run.id === last.id ? Math.min(seconds - last.seconds, LONGEST_GAP_SECONDS) : 0,
  };
  clearTimeout(timer);
  timer = undefined;
  state.silent = false;
}

/** The wait counts from when the page has asked for a frame, which a hidden tab does not do. */
export function expectFrame() {
  const { frame } = state;
  if (!frame || hasEnded(frame.latest.state)) return;
  const gap = Math.max(frame.run.intervalSeconds ?? 0, last.gap);
  const patience = Math.max(LEAST_PATIENCE_MS, 2000 * gap + LAG_MS);
  timer ??= setTimeout(() => setState({ silent: true }), patience);
}

/**
 * Whether what is shown as the present is out of date.
 * @param {import("./scene.js").Scene | null} scene
 */
export function isSilent(scene) {
  return state.silent && scene !== null && scene.connected && scene.view.at === null;
}
