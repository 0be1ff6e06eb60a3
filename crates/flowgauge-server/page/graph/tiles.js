// Operators as plain boxes of colour, for when they are too small to read. Most keep their colour
// from one frame to the next, so the canvas is kept and only those that change are painted.

import { resolve } from "../lib/colors.js";
import { groups } from "../lib/lists.js";

/** @import { Box, Rect } from "../data/graph.js" */

/** In pixels. A narrower box has square corners, as round ones cost time and cannot be seen. */
const ROUND_FROM_WIDTH = 20;

export class Tiles {
  #context;
  #items;
  /** The left, top, width and height of each, in whole pixels, so that a new coat hides the old. */
  #places;
  /** @type {(string | null | undefined)[]} */
  #colors;

  /**
   * @param {CanvasRenderingContext2D} context Of a cleared canvas that shows `visible`.
   * @param {Box[]} boxes
   * @param {Rect} visible
   */
  constructor(context, boxes, visible) {
    const scale = context.canvas.width / visible.width;
    this.#context = context;
    this.#items = boxes.map(({ item }) => item);
    this.#colors = boxes.map(() => undefined);
    this.#places = new Int32Array(4 * boxes.length);
    boxes.forEach(({ x, y, width, height }, tile) => {
      this.#places[4 * tile] = Math.round((x - visible.x) * scale);
      this.#places[4 * tile + 1] = Math.round((y - visible.y) * scale);
      this.#places[4 * tile + 2] = Math.max(2, Math.round(width * scale));
      this.#places[4 * tile + 3] = Math.max(1, Math.round(height * scale));
    });
    context.resetTransform();
    context.strokeStyle = resolve("var(--link)");
  }

  /** @param {(item: number) => string | null} colorOf Null is unknown. */
  paint(colorOf) {
    const changed = [];
    for (let tile = 0; tile < this.#items.length; tile += 1) {
      const color = colorOf(this.#items[tile]);
      if (color === this.#colors[tile]) continue;
      this.#colors[tile] = color;
      changed.push(tile);
    }
    for (const [color, tiles] of groups(
      changed,
      (tile) => this.#colors[tile] ?? "var(--surface)",
    )) {
      this.#context.fillStyle = resolve(color);
      for (const tile of tiles) this.#coat(tile);
    }
  }

  /** @param {number} tile */
  #coat(tile) {
    const [context, places, at] = [this.#context, this.#places, 4 * tile];
    const [x, y, width, height] = [places[at], places[at + 1], places[at + 2], places[at + 3]];
    const unknown = this.#colors[tile] === null;
    if (width < ROUND_FROM_WIDTH && !unknown) return context.fillRect(x, y, width, height);
    // Unknown is an empty outline, which no heat looks like.
    const inset = unknown ? 0.5 : 0;
    context.clearRect(x, y, width, height);
    context.beginPath();
    context.roundRect(x + inset, y + inset, width - 2 * inset, height - 2 * inset, width * 0.08);
    context.fill();
    if (unknown) context.stroke();
  }
}
