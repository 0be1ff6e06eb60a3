// Links as elements, for when there are few enough on the stage.

import { leadingLink } from "../layers/flow.js";
import { classes, h } from "../lib/dom.js";

/** @import { Route } from "../data/graph.js" */
/** @import { Scene } from "../data/scene.js" */
/** @import { Layer } from "../layers/index.js" */
/** @import { Emphasis } from "./emphasis.js" */

/** By this much a route's path stops short of its tip. */
const ARROW_LENGTH = 10;

/**
 * The arrows, those under pressure on top.
 * @param {Scene} scene
 * @param {Route[]} routes
 * @param {Layer[]} layers
 * @param {Emphasis} emphasis
 */
export function arrows(scene, routes, layers, { named, selected, lit }) {
  const stroking = layers.find((layer) => layer.stroke);
  return routes
    .map((route) => ({ route, stroke: stroking?.stroke?.(scene, route) }))
    .sort((a, b) => (a.stroke?.width ?? 0) - (b.stroke?.width ?? 0))
    .map(({ route, stroke }) => {
      const link = leadingLink(scene, route);
      const removed = link >= scene.graph.links.length;
      const [x, y] = route.tip;
      const undirected = scene.graph.isUndirected(route);
      const half = 4 + (stroke?.width ?? 1) * 0.65;
      return h(
        "g",
        {
          key: route.links[0],
          class: classes(
            "link",
            stroke && "pressed",
            removed && "removed",
            scene.graph.isInferred(route) && "inferred",
            route === selected && "selected",
            lit && !lit.has(route) && "dim",
          ),
          "data-link": removed ? undefined : link,
          "data-tone": named.get(route)?.tone,
          style: { "--color": stroke?.color, "--width": stroke && `${stroke.width}px` },
        },
        h("path", { class: "halo", d: route.path }),
        h("path", { class: "line", d: undirected ? `${route.path}H${x}` : route.path }),
        !undirected &&
          h("path", { class: "head", d: `M${x - 1} ${y}l${-ARROW_LENGTH} ${-half}v${2 * half}Z` }),
      );
    });
}

/**
 * @param {Scene} scene
 * @param {Route[]} routes
 * @param {Layer[]} layers
 * @param {Emphasis} emphasis
 */
export function labels(scene, routes, layers, { named, lit }) {
  const labelling = layers.find((layer) => layer.label);
  return routes.map((route) => {
    const figure = labelling?.label?.(scene, route);
    const label = scene.graph.isUndirected(route)
      ? { text: "waits for", strong: figure?.strong }
      : figure;
    if (!label) return null;
    const [x, y] = route.label;
    const props = {
      key: route.links[0],
      class: classes(
        "link-label",
        label.strong && "strong",
        route.height === 0 && "level",
        named.get(route)?.tone === "link" && "tagged",
        lit && !lit.has(route) && "dim",
      ),
      "data-link": leadingLink(scene, route),
      style: { translate: `${x - ARROW_LENGTH / 2}px ${y}px` },
    };
    return h("span", props, label.text);
  });
}
