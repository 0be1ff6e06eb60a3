// Which part of the graph the stage shows.

import { setView } from "../data/address.js";
import { around } from "../data/graph.js";
import { changed, state } from "../data/state.js";

/** @import { Graph, Rect } from "../data/graph.js" */
/** @import { Scene } from "../data/scene.js" */
/** @import { Camera, Selection } from "../data/state.js" */

const MAX_ZOOM = 2.5;
const MAX_FIT_ZOOM = 1.2;
const READABLE_ZOOM = 0.6;
/** A graph that would be smaller than this when fitted opens at its verdict instead. */
const MIN_OPENING_ZOOM = 0.012;
const PHONE_WIDTH = 500;
/** Room for the controls that float over the stage. */
const MARGIN = { x: 0, y: 44 };

export const stageSize = { width: 1, height: 1 };

/** @type {Camera} */
let current = { x: 0, y: 0, zoom: 1 };
let fitted = current;
/** @type {{ stale: Graph | null, move: (graph: Graph) => void } | null} */
let pending = null;

/**
 * The camera for this drawing of the scene.
 * @param {Scene} scene
 */
export function aim({ graph, frame, view }) {
  fitted = framing(graph.bounds, MAX_FIT_ZOOM);
  current = view.camera ?? fitted;
  if (pending && pending.stale !== graph) {
    pending.move(graph);
    pending = null;
  } else if (!view.camera && fitted.zoom < MIN_OPENING_ZOOM) {
    const box = graph.boxShowing(graph.operators.get(frame.verdict.operators[0]) ?? 0);
    if (box) moveTo(framing(box, 0.8));
  }
  return current;
}

/**
 * @param {Rect} rect
 * @param {number} maxZoom
 * @returns {Camera}
 */
function framing({ x, y, width, height }, maxZoom) {
  const across = Math.max(1, stageSize.width - 2 * MARGIN.x) / width;
  const down = Math.max(1, stageSize.height - 2 * MARGIN.y) / height;
  return { x: x + width / 2, y: y + height / 2, zoom: Math.min(across, down, maxZoom) };
}

/**
 * @param {Camera} camera
 * @param {boolean} [dragging]
 */
function moveTo(camera, dragging = false) {
  current = camera;
  setView({ camera }, { dragging });
}

/** The part of the graph that is on the stage. */
export function visibleRect() {
  const [width, height] = [stageSize.width / current.zoom, stageSize.height / current.zoom];
  return { x: current.x - width / 2, y: current.y - height / 2, width, height };
}

/**
 * The place in the graph that is at a point of the stage.
 * @param {{ x: number, y: number }} point
 */
export function toGraph(point) {
  const { x, y } = visibleRect();
  return { x: x + point.x / current.zoom, y: y + point.y / current.zoom };
}

/** @param {number} x A place in the graph. */
export function toStageX(x) {
  return (x - current.x) * current.zoom + stageSize.width / 2;
}

/** Whether the stage is a phone's, on which even a small graph is too small to read when it is fitted. */
export function isCramped() {
  return stageSize.width < PHONE_WIDTH && fitted.zoom < READABLE_ZOOM;
}

export function fit() {
  setView({ camera: fitted.zoom < MIN_OPENING_ZOOM ? fitted : null });
}

/**
 * Moves the picture by pixels of the stage.
 * @param {number} right
 * @param {number} down
 */
export function pan(right, down) {
  centerOn({ x: current.x - right / current.zoom, y: current.y - down / current.zoom });
}

/** @param {{ x: number, y: number }} place */
export function centerOn({ x, y }) {
  moveTo({ x, y, zoom: current.zoom }, true);
}

/**
 * Zooms, leaving what is at `point` of the stage where it is.
 * @param {number} factor
 * @param {{ x: number, y: number }} [point]
 */
export function zoomBy(factor, point) {
  const zoom = Math.min(MAX_ZOOM, Math.max(Math.min(fitted.zoom / 2, 0.2), current.zoom * factor));
  const fixed = point ? toGraph(point) : current;
  const kept = current.zoom / zoom;
  const [x, y] = [fixed.x + (current.x - fixed.x) * kept, fixed.y + (current.y - fixed.y) * kept];
  moveTo({ x, y, zoom }, true);
}

/**
 * Brings items into view at a size that can be read, unless they are so already.
 * @param {Selection[]} selections
 * @param {Graph | null} stale A graph that is about to be laid out anew, which is waited out.
 */
export function show(selections, stale) {
  /** @param {Graph} graph */
  const move = (graph) => {
    const boxes = selections.flatMap((item) => graph.boxShowing(graph.findItem(item)) ?? []);
    if (!boxes.length) return;
    const wanted = around(boxes);
    const visible = visibleRect();
    const both = around([wanted, visible]);
    const inView = both.width <= visible.width + 1 && both.height <= visible.height + 1;
    const camera = framing(wanted, current.zoom < READABLE_ZOOM ? 0.9 : current.zoom);
    if (!inView || current.zoom < Math.min(READABLE_ZOOM, camera.zoom)) moveTo(camera);
  };
  pending = { stale, move };
  changed();
}

/**
 * Keeps a scope's corner where it is on the stage when the graph is next laid out.
 * @param {Graph} stale
 * @param {number} scope
 */
export function keepInPlace(stale, scope) {
  const before = stale.boxOfItem.get(scope);
  /** @param {Graph} graph */
  const move = (graph) => {
    const after = graph.boxShowing(graph.findItem(stale.selectionOf(scope)));
    const { camera } = state.view;
    if (!camera || !before || !after) return;
    moveTo({ ...camera, x: camera.x + after.x - before.x, y: camera.y + after.y - before.y });
  };
  pending = { stale, move };
}
