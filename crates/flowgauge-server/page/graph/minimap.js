// The whole graph in small, shown while part of it is off the stage. A click or drag moves there.

import { resolve } from "../lib/colors.js";
import { byId, h, render } from "../lib/dom.js";
import { centerOn } from "./camera.js";

/** @import { Graph, Rect } from "../data/graph.js" */

const [WIDTH, HEIGHT] = [168, 96];
const MAX_DOTS = 12;

const minimap = byId("minimap");
const canvas = /** @type {HTMLCanvasElement} */ (byId("minimap-canvas"));
const marks = byId("minimap-marks");

let drawn = { graph: /** @type {Graph | null} */ (null), color: "" };

/**
 * @param {import("../data/scene.js").Scene} scene
 * @param {import("./emphasis.js").Emphasis} emphasis
 * @param {Rect | null} visible Null if the whole graph is.
 */
export function drawMinimap({ graph }, { named }, visible) {
  minimap.hidden = !visible;
  if (!visible) return;
  const scale = Math.min(WIDTH / graph.bounds.width, HEIGHT / graph.bounds.height);
  const left = (WIDTH - graph.bounds.width * scale) / 2;
  const top = (HEIGHT - graph.bounds.height * scale) / 2;
  /** @param {Rect} rect */
  const shrink = ({ x, y, width, height }) => [
    left + x * scale,
    top + y * scale,
    Math.max(1, width * scale),
    Math.max(1, height * scale),
  ];

  const color = resolve("var(--link)");
  if (drawn.graph !== graph || drawn.color !== color) {
    drawn = { graph, color };
    Object.assign(canvas, { width: 2 * WIDTH, height: 2 * HEIGHT });
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    context.scale(2, 2);
    context.fillStyle = color;
    for (const box of graph.boxes) {
      const [x, y, width, height] = shrink(box);
      context.globalAlpha = box.open ? 0.15 : 0.8;
      context.fillRect(x, y, width, height);
    }
  }

  const [x, y, width, height] = shrink(visible);
  render(
    marks,
    h("rect", { class: "window", x, y, width, height, rx: 2 }),
    [...named].slice(0, MAX_DOTS).map(([shape, { tone }]) => {
      const [x, y, width, height] = shrink(shape);
      return h("circle", { cx: x + width / 2, cy: y + height / 2, r: 3.5, "data-tone": tone });
    }),
  );
  minimap.onpointerdown = minimap.onpointermove = (event) => {
    if (event.buttons !== 1) return;
    if (event.type === "pointerdown") minimap.setPointerCapture(event.pointerId);
    const corner = canvas.getBoundingClientRect();
    centerOn({
      x: (event.clientX - corner.x - left) / scale,
      y: (event.clientY - corner.y - top) / scale,
    });
  };
}
