// The layers of the graph. To add one, write its file and list it here.

import { change } from "./change.js";
import { flow } from "./flow.js";
import { heat } from "./heat.js";
import { latency } from "./latency.js";
import { status } from "./status.js";
import { suggestions } from "./suggestions.js";
import { workers } from "./workers.js";

/** @import { Rect, Route } from "../data/graph.js" */
/** @import { Scene } from "../data/scene.js" */
/** @import { Content } from "../lib/dom.js" */

/**
 * The places on a card that a layer can fill. No two layers that show together share one.
 * @typedef {Partial<Record<"badge" | "mark" | "count" | "aside" | "bar" | "chip", Content>>} CardParts
 */

/**
 * @typedef {object} Layer
 * @property {string} id
 * @property {string} name
 * @property {(scene: Scene) => Content} legend
 * @property {(scene: Scene) => Content} [key] A legend short enough to stand under the graph.
 * @property {(scene: Scene) => Content} [controls]
 * @property {(scene: Scene, item: number) => string | null} [tint] The colour of an item, or null
 *   if its value is unknown. One layer at a time tints.
 * @property {(scene: Scene) => { item: number, color: string }[]} [flags] Small marks, for
 *   what must be seen even where cards are too small to read.
 * @property {(scene: Scene, item: number) => CardParts} [card]
 * @property {(scene: Scene, route: Route) => { color: string, width: number } | null} [stroke]
 * @property {(scene: Scene, route: Route) => { text: string, strong: boolean } | null} [label]
 * @property {(scene: Scene) => Content} [overlay] Elements in the graph's coordinates.
 * @property {(scene: Scene) => Rect[]} [covers] Where those are, so that no tag is put over them.
 */

/** The layers that the menu offers. Of two that label links, the first does. */
export const LAYERS = [status, heat, latency, flow, workers, suggestions];

/**
 * The layers that show. A comparison takes the heat map's place.
 * @param {Scene} scene
 */
export function activeLayers({ settings, changes }) {
  return LAYERS.flatMap((layer) => {
    if (layer === heat && changes) return change;
    return settings.layers.includes(layer.id) ? layer : [];
  });
}
