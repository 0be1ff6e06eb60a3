// Draws the graph. Only what is in view is drawn: as elements while it is large enough to read and
// there is not too much of it, and otherwise on a canvas.

import { overlap } from "../data/graph.js";
import { changed, state } from "../data/state.js";
import { activeLayers } from "../layers/index.js";
import { resolve } from "../lib/colors.js";
import { byId, h, render } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { aim, stageSize, visibleRect } from "./camera.js";
import { begin, drawGround, drawMarks, drawPressure } from "./canvas.js";
import { card, scopeFrame } from "./cards.js";
import { emphasisOf } from "./emphasis.js";
import { arrows, labels } from "./links.js";
import { drawMinimap } from "./minimap.js";
import { Tiles } from "./tiles.js";

/** @import { Box, Rect, Route } from "../data/graph.js" */
/** @import { Scene } from "../data/scene.js" */
/** @import { Emphasis } from "./emphasis.js" */

const CARDS_FROM_ZOOM = 0.36;
/** Below this, a card gives up its small print for a larger name and figure. */
const DETAIL_FROM_ZOOM = 0.62;
const MAX_CARDS = 250;
const MAX_ARROWS = 400;
const MAX_TAGS = 12;
/** A tag of this size that would cover another, or a suggestion, is left out. */
const TAG_SIZE = { width: 110, height: 32 };

const stage = byId("stage");
const world = byId("world");
const ground = /** @type {HTMLCanvasElement} */ (byId("ground"));
const tileCanvas = /** @type {HTMLCanvasElement} */ (byId("tiles"));
const figures = /** @type {HTMLCanvasElement} */ (byId("figures"));

/** @type {Tiles | undefined} */
let tiles;
const groundChanged = watcher();
const figuresChanged = watcher();
const viewChanged = watcher();
let inView = { boxes: /** @type {Box[]} */ ([]), routes: /** @type {Route[]} */ ([]) };

/** Makes a test of whether any of some values differs from when it was last asked. */
function watcher() {
  /** @type {unknown[]} */
  let before = [];
  return (/** @type {unknown[]} */ ...values) => {
    const differs = values.some((value, position) => value !== before[position]);
    before = values;
    return differs;
  };
}

/** False until the parts around the stage have first been drawn, and so given it a size. */
export function stageHasSize() {
  return stageSize.width > 1;
}

new ResizeObserver(([{ contentRect }]) => {
  stageSize.width = Math.max(1, contentRect.width);
  stageSize.height = Math.max(1, contentRect.height);
  changed();
}).observe(stage);

/** @param {Scene} scene */
export function drawStage(scene) {
  if (!stageHasSize()) {
    Object.assign(stageSize, { width: stage.clientWidth || 1, height: stage.clientHeight || 1 });
  }
  const { graph } = scene;
  const { zoom } = aim(scene);
  const visible = visibleRect();
  if (viewChanged(graph, ...Object.values(visible))) {
    inView = {
      boxes: graph.boxes.filter((box) => overlap(box, visible)),
      routes: graph.routes.filter((route) => overlap(route, visible)),
    };
  }
  const { boxes, routes } = inView;
  const asCards = zoom >= CARDS_FROM_ZOOM && boxes.length <= MAX_CARDS;
  const asArrows = asCards && routes.length <= MAX_ARROWS;
  const layers = activeLayers(scene);
  const emphasis = emphasisOf(scene);

  if (!asArrows) {
    const picture = [inView, devicePixelRatio, resolve("var(--link)")];
    const { frame, settings, changes, connected, view } = scene;
    const shown = [frame, settings, changes, connected, view.summary];
    if (groundChanged(...picture)) {
      drawGround(begin(ground, visible, zoom), asCards ? [] : boxes, routes, zoom);
      const solid = asCards ? [] : boxes.filter((box) => !box.open);
      tiles = new Tiles(begin(tileCanvas, visible, zoom), solid, visible);
    }
    if (figuresChanged(...picture, ...shown, emphasis.selected, view.spotlight, state.search)) {
      const context = begin(figures, visible, zoom);
      drawPressure(context, scene, routes, layers, zoom);
      tiles?.paint(tileColors(scene, layers, emphasis));
      if (!asCards) drawMarks(context, scene, boxes, layers, emphasis, zoom);
    }
  }
  ground.hidden = tileCanvas.hidden = figures.hidden = asArrows;

  const shift = `${-visible.x * zoom}px, ${-visible.y * zoom}px`;
  world.style.transform = `translate(${shift}) scale(${zoom})`;
  world.style.setProperty("--zoom", String(zoom));
  stage.dataset.drawn = asCards ? "near" : "far";
  const small = zoom < DETAIL_FROM_ZOOM;
  stage.classList.toggle("small", small);

  const solid = asCards ? boxes.filter((box) => !box.open) : [];
  const frames = asCards ? boxes.filter((box) => box.open) : [];
  const tabStop = solid.find((box) => box === emphasis.selected) ?? solid[0];
  const covered = asCards ? layers.flatMap((layer) => layer.covers?.(scene) ?? []) : [];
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
      solid.map((box) => card(scene, box, layers, emphasis, box === tabStop, small)),
    ),
    h("div", { "aria-hidden": true }, labels(scene, lines, layers, emphasis)),
    h("div", {}, asCards && layers.flatMap((layer) => layer.overlay?.(scene))),
    h("div", { "aria-hidden": true }, tags(emphasis, covered, visible, zoom)),
  );
  drawMinimap(scene, emphasis, boxes.length < graph.boxes.length ? visible : null);
}

/**
 * @param {Scene} scene
 * @param {import("../layers/index.js").Layer[]} layers
 * @param {Emphasis} emphasis
 * @returns {(item: number) => string | null}
 */
function tileColors(scene, layers, { lit }) {
  const tint = layers.find((layer) => layer.tint)?.tint;
  const litItems = lit && new Set([...lit].map((shape) => "item" in shape && shape.item));
  return (item) => {
    if (litItems && !litItems.has(item)) return "var(--border)";
    return tint ? tint(scene, item) : "var(--border-strong)";
  };
}

/**
 * The verdict's name over what it names. A tag keeps its size however far the stage zooms out.
 * @param {Emphasis} emphasis
 * @param {Rect[]} covered What no tag may hide.
 * @param {Rect} visible
 * @param {number} zoom
 */
function tags({ named }, covered, visible, zoom) {
  const scale = Math.max(1, 0.9 / zoom);
  const [width, height] = [TAG_SIZE.width * scale, TAG_SIZE.height * scale];
  /** @type {Rect[]} */
  const taken = [...covered];
  const shown = [];
  for (const [shape, { tone, icon: iconName, name }] of named) {
    if (shown.length === MAX_TAGS) break;
    if (!overlap(shape, visible) || !("item" in shape || tone === "link")) continue;
    const [x, y] =
      "item" in shape
        ? [shape.x + shape.width / 2, shape.y]
        : [shape.label[0], shape.label[1] - (shape.height ? 10 : 4)];
    const place = { x: x - width / 2, y: y - height, width, height };
    if (taken.some((other) => overlap(other, place))) continue;
    taken.push(place);
    const style = { translate: `${x}px ${y}px` };
    shown.push(h("span", { class: "tag", "data-tone": tone, style }, icon(iconName), name));
  }
  return shown;
}
