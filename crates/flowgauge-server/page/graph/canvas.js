// The graph on a canvas, for when there is too much on the stage to give each thing an element.
// Shapes of one colour are drawn in one call.

import { resolve } from "../lib/colors.js";
import { groups } from "../lib/lists.js";

/** @import { Box, Graph, Rect, Route } from "../data/graph.js" */
/** @import { Scene } from "../data/scene.js" */
/** @import { Layer } from "../layers/index.js" */
/** @import { Emphasis } from "./emphasis.js" */

const NAMES_FROM_ZOOM = 0.2;
/** In pixels. A link that is narrower on the stage shows no curve, and is drawn upright. */
const CURVES_FROM_WIDTH = 6;

/** @type {WeakMap<Route, Path2D>} */
const paths = new WeakMap();

/**
 * Clears a canvas, and sets it to draw `visible` in the graph's coordinates.
 * @param {HTMLCanvasElement} canvas
 * @param {Rect} visible
 * @param {number} zoom
 */
export function begin(canvas, visible, zoom) {
  const scale = zoom * devicePixelRatio;
  const [width, height] = [Math.round(visible.width * scale), Math.round(visible.height * scale)];
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.reset();
  context.setTransform(scale, 0, 0, scale, -visible.x * scale, -visible.y * scale);
  return context;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Route[]} routes
 * @param {string} color
 * @param {number} width
 * @param {number} zoom
 */
function strokeRoutes(context, routes, color, width, zoom) {
  context.strokeStyle = resolve(color);
  context.fillStyle = resolve(color);
  context.lineWidth = width;
  for (const route of routes) {
    // A rectangle costs far less than a path, and does for most links of a large graph.
    const margin = route.x + route.width - route.tip[0];
    const length = route.width - 2 * margin;
    if (route.height === 0) {
      context.fillRect(route.x + margin, route.y - width / 2, length, width);
      continue;
    }
    if (length > 0 && length * zoom < CURVES_FROM_WIDTH && margin * zoom < CURVES_FROM_WIDTH) {
      context.fillRect(route.x + (route.width - width) / 2, route.y, width, route.height);
      continue;
    }
    let path = paths.get(route);
    if (!path) paths.set(route, (path = new Path2D(`${route.path}H${route.tip[0]}`)));
    context.stroke(path);
  }
}

/**
 * What changes only with the layout or the camera: the frames of scopes, and plain links.
 * @param {CanvasRenderingContext2D} context
 * @param {Box[]} boxes
 * @param {Route[]} routes
 * @param {number} zoom
 */
export function drawGround(context, boxes, routes, zoom) {
  context.fillStyle = resolve("var(--surface)");
  context.strokeStyle = resolve("var(--border-strong)");
  context.lineWidth = 1 / zoom;
  for (const { open, x, y, width, height } of boxes) {
    if (!open) continue;
    context.beginPath();
    context.roundRect(x, y, width, height, 16);
    context.fill();
    context.stroke();
  }
  context.globalAlpha = Math.min(1, 0.3 + 3 * zoom);
  strokeRoutes(context, routes, "var(--link)", Math.max(1.5, 0.7 / zoom), zoom);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Scene} scene
 * @param {Route[]} routes
 * @param {Layer[]} layers
 * @param {number} zoom
 */
export function drawPressure(context, scene, routes, layers, zoom) {
  const stroking = layers.find((layer) => layer.stroke);
  for (const [{ color, width }, batch] of groups(routes, (route) =>
    stroking?.stroke?.(scene, route),
  )) {
    strokeRoutes(
      context,
      batch,
      color,
      Math.max(width, Math.min(width / 3, 0.6 + 12 * zoom) / zoom),
      zoom,
    );
  }
}

/**
 * What lies over the tiles: flags, the selection and names.
 * @param {CanvasRenderingContext2D} context
 * @param {Scene} scene
 * @param {Box[]} boxes
 * @param {Layer[]} layers
 * @param {Emphasis} emphasis
 * @param {number} zoom
 */
export function drawMarks(context, scene, boxes, layers, { selected }, zoom) {
  const { graph } = scene;
  const flagging = layers.find((layer) => layer.flags);
  for (const { item, color } of flagging?.flags?.(scene) ?? []) {
    const box = graph.boxOfItem.get(item);
    if (!box || box.open) continue;
    const size = Math.max(36, 5 / zoom);
    context.fillStyle = resolve(color);
    context.fillRect(box.x - size / 3, box.y - size / 3, size, size);
  }
  if (selected && "item" in selected) {
    context.strokeStyle = resolve("var(--accent)");
    context.lineWidth = 2.5 / zoom;
    context.strokeRect(selected.x, selected.y, selected.width, selected.height);
  }
  drawNames(context, graph, boxes, zoom);
}

/**
 * Names what is wide enough on the stage to carry a name.
 * @param {CanvasRenderingContext2D} context
 * @param {Graph} graph
 * @param {Box[]} boxes
 * @param {number} zoom
 */
function drawNames(context, graph, boxes, zoom) {
  if (zoom < NAMES_FROM_ZOOM / 2) return;
  const size = 10.5 / zoom;
  context.font = `600 ${size}px Inter, system-ui, sans-serif`;
  context.fillStyle = resolve("var(--text)");
  context.textBaseline = "middle";
  context.strokeStyle = resolve("var(--stage)");
  context.lineWidth = 3 / zoom;
  context.lineJoin = "round";
  for (const { item, open, x, y, width, height } of boxes) {
    if (!open && zoom < NAMES_FROM_ZOOM) continue;
    const room = Math.floor(width / size / 0.56) - 1;
    const text = graph.shortName(item, room >= 34 ? "wide" : room >= 24 ? "narrow" : "tiny");
    const [left, middle] = [x + size * 0.4, y + (open ? size * 0.1 : height / 2)];
    // A scope's name sits on its frame, as there is no room for it inside.
    if (open) context.strokeText(text, left, middle, width - size * 0.8);
    const between = text.slice(0, room).search(/[_.… ][^_.… ]*$/) + 1;
    const split = between && text.length - between <= room ? between : Math.ceil(text.length / 2);
    const half = open || text.length <= room ? text.length : split;
    const lines = [text.slice(0, half), text.slice(half)].filter(Boolean);
    lines.forEach((line, number) => {
      const baseline = middle + (number - (lines.length - 1) / 2) * size;
      context.fillText(line, left, baseline, width - size * 0.8);
    });
  }
}
