// Draws the graph. Only what is in view is drawn: as elements while it is large enough to read and
// there is not too much of it, and otherwise on a canvas.

import { overlap } from "../data/graph.js";
import { changed } from "../data/state.js";
import { activeLayers } from "../layers/index.js";
import { resolve } from "../lib/colors.js";
import { byId, h, render } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { aim, stageSize, visibleRect } from "./camera.js";
import { begin, drawBoxes, drawGround, drawPressure } from "./canvas.js";
import { card, scopeFrame } from "./cards.js";
import { emphasisOf } from "./emphasis.js";
import { arrows, labels } from "./links.js";
import { drawMinimap } from "./minimap.js";

/** @import { Graph, Rect } from "../data/graph.js" */
/** @import { Scene } from "../data/scene.js" */
/** @import { Emphasis } from "./emphasis.js" */

const CARDS_FROM_ZOOM = 0.36;
/** Below this, a card gives up its small print for a larger name and figure. */
const DETAIL_FROM_ZOOM = 0.62;
const MAX_CARDS = 250;
const MAX_ARROWS = 400;
const MAX_TAGS = 12;

const stage = byId("stage");
const world = byId("world");
const ground = /** @type {HTMLCanvasElement} */ (byId("ground"));
const figures = /** @type {HTMLCanvasElement} */ (byId("figures"));

/** What the ground canvas shows now. */
let grounded = { graph: /** @type {Graph | null} */ (null), view: "" };

new ResizeObserver(([{ contentRect }]) => {
  stageSize.width = Math.max(1, contentRect.width);
  stageSize.height = Math.max(1, contentRect.height);
  changed();
}).observe(stage);

/** @param {Scene} scene */
export function drawStage(scene) {
  if (stageSize.width === 1) {
    Object.assign(stageSize, { width: stage.clientWidth || 1, height: stage.clientHeight || 1 });
  }
  const { graph } = scene;
  const { zoom } = aim(scene);
  const visible = visibleRect();
  const boxes = graph.boxes.filter((box) => overlap(box, visible));
  const routes = graph.routes.filter((route) => overlap(route, visible));
  const asCards = zoom >= CARDS_FROM_ZOOM && boxes.length <= MAX_CARDS;
  const asArrows = asCards && routes.length <= MAX_ARROWS;
  const layers = activeLayers(scene);
  const emphasis = emphasisOf(scene);

  const shift = `${-visible.x * zoom}px, ${-visible.y * zoom}px`;
  world.style.transform = `translate(${shift}) scale(${zoom})`;
  world.style.setProperty("--zoom", String(zoom));
  stage.dataset.drawn = asCards ? "near" : "far";
  stage.classList.toggle("small", zoom < DETAIL_FROM_ZOOM);

  const solid = asCards ? boxes.filter((box) => !box.open) : [];
  const frames = asCards ? boxes.filter((box) => box.open) : [];
  const tabStop = solid.find((box) => box === emphasis.selected) ?? solid[0];
  const lines = asArrows ? routes : [];
  render(
    world,
    h(
      "div",
      {},
      frames.map((box) => scopeFrame(scene, box, emphasis)),
    ),
    h("svg", { class: "links", "aria-hidden": true }, arrows(scene, lines, layers, emphasis)),
    h(
      "div",
      {},
      solid.map((box) => card(scene, box, layers, emphasis, box === tabStop)),
    ),
    h("div", { "aria-hidden": true }, labels(scene, lines, layers, emphasis)),
    h("div", {}, asCards && layers.flatMap((layer) => layer.overlay?.(scene))),
    h("div", { "aria-hidden": true }, tags(emphasis, visible)),
  );

  ground.hidden = figures.hidden = asArrows;
  if (!asArrows) {
    const view = JSON.stringify([visible, asCards, devicePixelRatio, resolve("var(--link)")]);
    if (grounded.graph !== graph || grounded.view !== view) {
      drawGround(begin(ground, visible, zoom), asCards ? [] : boxes, routes, zoom);
      grounded = { graph, view };
    }
    const context = begin(figures, visible, zoom);
    drawPressure(context, scene, routes, layers, zoom);
    if (!asCards) drawBoxes(context, scene, boxes, layers, emphasis, zoom);
  }
  drawMinimap(scene, emphasis, boxes.length < graph.boxes.length ? visible : null);
}

/**
 * The verdict's name over what it names. A tag keeps its size however far the stage zooms out.
 * @param {Emphasis} emphasis
 * @param {Rect} visible
 */
function tags({ named }, visible) {
  const shown = [...named].filter(
    ([shape, { tone }]) => overlap(shape, visible) && ("item" in shape || tone === "link"),
  );
  return shown.slice(0, MAX_TAGS).map(([shape, verdict]) => {
    const [x, y] = "item" in shape ? [shape.x + shape.width / 2, shape.y] : shape.label;
    const style = { translate: `${x}px ${"item" in shape ? y : y - (shape.height ? 10 : 4)}px` };
    return h(
      "span",
      { class: "tag", "data-tone": verdict.tone, style },
      icon(verdict.icon),
      verdict.name,
    );
  });
}
