// The time slider, over the run's phases.

import { setView } from "../data/address.js";
import { Remote, address, every } from "../data/api.js";
import { changed, state } from "../data/state.js";
import { byId, h, render } from "../lib/dom.js";
import { clock } from "../lib/format.js";
import { iconButton } from "../lib/icons.js";
import { hasEnded, verdictStyle } from "../lib/words.js";

/** @import { Scene } from "../data/scene.js" */

const PLAY_TICK_MS = 100;
/** Playing goes at the run's own pace, or faster if that would take longer than this. */
const LONGEST_PLAY_SECONDS = 30;
const KEY_STEPS = 40;
/** A phase that is less of the run than this has no room for its name. */
const NAMED_FROM_SHARE = 0.04;

/** @type {Remote<{ replayable: [number, number][] }>} */
const timelines = new Remote();
/** @type {number | undefined} */
let player;

/** @param {Scene} scene */
export function drawTimeline(scene) {
  const { frame, view } = scene;
  const { elapsedSeconds: length, state: runState } = frame.latest;
  const replayable = Boolean(timelines.value?.replayable.length);
  const version = every(frame, replayable || length > 10 ? 60 : 1);
  timelines.read(address("timeline", { run: frame.run.id }), version);
  const at = view.at ?? length;
  const present = hasEnded(runState) ? "Whole run" : "Live";
  const why = replayable ? null : "Replay needs a run that is recorded";

  /** @param {KeyboardEvent} event */
  const onKeyDown = (event) => {
    const steps = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 }[event.key];
    if (!steps) return;
    event.preventDefault();
    seek((state.view.at ?? length) + (steps * length) / KEY_STEPS);
  };
  /**
   * A short phase has no room for its name, so the pointer is told.
   * @param {PointerEvent & { target: HTMLElement }} event
   */
  const onPointerMove = ({ offsetX, target }) => {
    const seconds = (offsetX / target.clientWidth) * length;
    const phase = frame.latest.phases.findLast(({ startSeconds }) => startSeconds <= seconds);
    target.title = phase && seconds <= phase.endSeconds ? describe(scene.graph, phase) : "";
  };
  render(
    byId("timeline"),
    iconButton(player ? "pause" : "play", player ? "Pause the replay" : "Replay", togglePlay, {
      disabled: !replayable,
    }),
    h(
      "div",
      { class: "track", title: why },
      h("ol", { class: "phases", "aria-label": "Phases" }, phases(scene)),
      h("input", {
        type: "range",
        min: 0,
        max: 1000,
        value: length ? Math.round((at / length) * 1000) : 1000,
        disabled: !replayable,
        "aria-label": "Time",
        "aria-valuetext": view.at === null ? present : clock(at),
        onInput: (/** @type {{ target: HTMLInputElement }} */ { target }) => {
          pause();
          seek((target.valueAsNumber / 1000) * length);
        },
        onKeyDown,
        onPointerMove,
      }),
    ),
    h("span", { class: "time" }, h("b", {}, clock(at)), ` of ${clock(length)}`),
    h(
      "button",
      { class: "toggle", "aria-pressed": view.at === null, onClick: () => seek(Infinity) },
      present,
    ),
  );
}

/** @param {Scene} scene */
function phases({ graph, frame: { latest } }) {
  /** @param {number} seconds */
  const share = (seconds) => `${((seconds / (latest.elapsedSeconds || 1)) * 100).toFixed(2)}%`;
  return latest.phases.map((phase) => {
    const { startSeconds, endSeconds, kind } = phase;
    const style = { left: share(startSeconds), width: share(endSeconds - startSeconds) };
    const hasRoom = endSeconds - startSeconds >= latest.elapsedSeconds * NAMED_FROM_SHARE;
    const text = hasRoom && h("span", {}, describe(graph, phase));
    return h("li", { "data-tone": verdictStyle(kind).tone, style }, text);
  });
}

/**
 * @param {Scene["graph"]} graph
 * @param {import("../data/types.js").Phase} phase
 */
function describe(graph, { kind, operators, links, more }) {
  const { name } = verdictStyle(kind);
  const named = operators.length
    ? operators.map((id) => graph.nameOf(id, "wide"))
    : links.map((link) => graph.nameOfLink(link, "narrow"));
  return named.length ? `${name}: ${named.join(", ")}${more ? " and more" : ""}` : name;
}

/** @param {number} seconds At or past the run's end, it returns to the present. */
function seek(seconds) {
  const over = seconds >= (state.frame?.latest.elapsedSeconds ?? 0);
  if (over) pause();
  setView({ at: over ? null : Number(Math.max(0, seconds).toFixed(3)) }, { dragging: !over });
}

function pause() {
  clearInterval(player);
  player = undefined;
  changed();
}

function togglePlay() {
  if (player) return pause();
  seek(state.view.at ?? 0);
  player = setInterval(() => {
    const pace = Math.max(1, (state.frame?.latest.elapsedSeconds ?? 0) / LONGEST_PLAY_SECONDS);
    seek((state.view.at ?? Infinity) + (pace * PLAY_TICK_MS) / 1000);
  }, PLAY_TICK_MS);
}
