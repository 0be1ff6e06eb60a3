// The stage's pointer, wheel and keys.

import { reveal, select } from "../data/actions.js";
import { overlap } from "../data/graph.js";
import { changed, state } from "../data/state.js";
import { byId } from "../lib/dom.js";
import { fit, pan, toGraph, zoomBy } from "./camera.js";

/** @import { Box, Graph } from "../data/graph.js" */

/** @typedef {{ x: number, y: number }} Point */
/** @typedef {{ item: number } | { link: number }} Target */
/** @typedef {{ target: Target, point: Point }} Hover */

/** A press that moves further than this is a drag and not a click. */
const DRAG_PIXELS = 4;
const KEY_PAN_PIXELS = 80;
export const ZOOM_STEP = 1.3;

/** @type {Record<string, [number, number] | undefined>} */
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const stage = byId("stage");
/** @type {Map<number, Point>} */
const pressed = new Map();
let dragged = false;
/** @type {string | null} A selector for what is to get the focus once it has been drawn. */
let focusNext = null;

/** @type {Hover | null} What the tooltip is about, and where. */
export let hover = null;

/** @param {Hover | null} next */
function setHover(next) {
  if (hover || next) changed();
  hover = next;
}

export function listenToStage() {
  stage.onpointerdown = (event) => {
    if (event.button !== 0) return;
    dragged = false;
    pressed.set(event.pointerId, pointOf(event));
  };
  stage.onpointermove = move;
  stage.onpointerleave = () => setHover(null);
  for (const type of /** @type {const} */ (["pointerup", "pointercancel"])) {
    addEventListener(type, (event) => pressed.delete(event.pointerId));
  }
  stage.addEventListener("click", click, { capture: true });
  stage.ondblclick = (event) => {
    const target = stage.dataset.drawn === "far" ? targetOf(event) : null;
    if (target && "item" in target && state.graph) {
      reveal(state.graph, state.graph.selectionOf(target.item));
    }
  };
  stage.addEventListener("wheel", wheel, { passive: false });
  stage.onkeydown = press;
  stage.addEventListener("focusin", ({ target }) => {
    if (!(target instanceof HTMLElement) || !target.matches("[data-item]:focus-visible")) return;
    const { right, bottom } = target.getBoundingClientRect();
    const point = pointOf({ clientX: right - 24, clientY: bottom - 8 });
    setHover({ target: { item: Number(target.dataset.item) }, point });
  });
  stage.addEventListener("focusout", () => setHover(null));
}

/** Hands the focus to the card that a key moved to, or to the new button of a scope. */
export function settleFocus() {
  const element = focusNext && stage.querySelector(focusNext);
  if (!(element instanceof HTMLElement)) return;
  element.focus({ preventScroll: true });
  focusNext = null;
}

/** @param {{ clientX: number, clientY: number }} event */
function pointOf({ clientX, clientY }) {
  const { x, y } = stage.getBoundingClientRect();
  return { x: clientX - x, y: clientY - y };
}

/**
 * @param {MouseEvent} event
 * @returns {Target | null}
 */
function targetOf(event) {
  const element = /** @type {Element} */ (event.target).closest("[data-item], [data-link]");
  const [item, link] = [element?.getAttribute("data-item"), element?.getAttribute("data-link")];
  if (element) return item ? { item: Number(item) } : { link: Number(link) };
  if (stage.dataset.drawn !== "far") return null;
  const place = { ...toGraph(pointOf(event)), width: 0, height: 0 };
  const box = state.graph?.boxes.find((box) => !box.open && overlap(box, place));
  return box ? { item: box.item } : null;
}

/** @param {PointerEvent} event */
function move(event) {
  const point = pointOf(event);
  const before = pressed.get(event.pointerId);
  if (!before) {
    const target = targetOf(event);
    setHover(target && { target, point });
    return;
  }
  if (!dragged && Math.hypot(point.x - before.x, point.y - before.y) < DRAG_PIXELS) return;
  // On a phone, the browser is about to take a swipe up or down over, and scroll the page with it.
  const isUpright = Math.abs(point.y - before.y) > Math.abs(point.x - before.x);
  const isSwipe = event.pointerType === "touch" && pressed.size === 1 && !dragged && isUpright;
  if (isSwipe && getComputedStyle(stage).touchAction === "pan-y") return;
  dragged = true;
  stage.setPointerCapture(event.pointerId);
  pressed.set(event.pointerId, point);
  setHover(null);
  const other = [...pressed.values()].find((finger) => finger !== point);
  if (other) {
    /** @param {Point} finger */
    const spread = (finger) => Math.max(1, Math.hypot(finger.x - other.x, finger.y - other.y));
    zoomBy(spread(point) / spread(before), other);
  } else {
    pan(point.x - before.x, point.y - before.y);
  }
}

/** @param {MouseEvent} event */
function click(event) {
  const { graph } = state;
  const button = /** @type {Element} */ (event.target).closest("button");
  if (dragged && event.detail > 0) {
    event.stopPropagation();
  } else if (button?.dataset.scope) {
    const toggled = button.getAttribute("aria-expanded") === "false";
    focusNext = `[data-scope="${button.dataset.scope}"][aria-expanded="${toggled}"]`;
  } else if (graph && !button) {
    const target = targetOf(event);
    if (!target) select(null);
    else
      select(
        "item" in target ? graph.selectionOf(target.item) : { link: graph.linkRef(target.link) },
      );
  }
}

/** @param {WheelEvent} event */
function wheel(event) {
  event.preventDefault();
  setHover(null);
  const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 24;
  if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) pan(-event.deltaX * pixels, 0);
  // A pinch on a touchpad arrives as a slow wheel with Ctrl held.
  else zoomBy(Math.exp(-event.deltaY * pixels * (event.ctrlKey ? 0.01 : 0.002)), pointOf(event));
}

/** @param {KeyboardEvent} event */
function press(event) {
  const { graph } = state;
  if (!graph || event.ctrlKey || event.metaKey || event.altKey) return;
  const item = /** @type {HTMLElement} */ (event.target).dataset.item;
  const box = graph.boxOfItem.get(Number(item));
  const direction = DIRECTIONS[event.key];
  if (direction && box) {
    const next = neighbour(graph, box, direction) ?? box;
    reveal(graph, graph.selectionOf(next.item));
    focusNext = `[data-item="${next.item}"]`;
  } else if (direction) pan(-direction[0] * KEY_PAN_PIXELS, -direction[1] * KEY_PAN_PIXELS);
  else if (event.key === "+" || event.key === "=") zoomBy(ZOOM_STEP);
  else if (event.key === "-") zoomBy(1 / ZOOM_STEP);
  else if (event.key === "0") fit();
  else return;
  event.preventDefault();
}

/**
 * The nearest card in a direction, where a step to the side counts double.
 * @param {Graph} graph
 * @param {Box} from
 * @param {[number, number]} direction
 */
function neighbour(graph, from, [right, down]) {
  let nearest;
  let least = Infinity;
  for (const box of graph.boxes) {
    const [x, y] = [box.x - from.x, box.y - from.y];
    const ahead = x * right + y * down;
    const distance = ahead + 2 * Math.abs(x * down + y * right);
    if (!box.open && ahead > 0 && distance < least) [nearest, least] = [box, distance];
  }
  return nearest;
}
