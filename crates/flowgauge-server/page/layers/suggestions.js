// Changes that would help, as ghost nodes at the places that they concern.

import { activeSuggestions, apply, canApply, dismiss } from "../data/actions.js";
import { overlap } from "../data/graph.js";
import { editSetting } from "../data/settings.js";
import { state } from "../data/state.js";
import { h } from "../lib/dom.js";
import { gain, known, plural } from "../lib/format.js";
import { iconButton } from "../lib/icons.js";
import { entry } from "./legend.js";

/** @import { Rect } from "../data/graph.js" */
/** @import { Scene } from "../data/scene.js" */
/** @import { Suggestion } from "../data/types.js" */

const GHOST_WIDTH = 200;
const GHOST_HEIGHT = 46;
const GAP_ABOVE = 10;

/** @param {Suggestion} suggestion */
export function suggestionTitle({ kind, workers, slots }) {
  if (known(slots)) return plural(slots, "slot");
  if (kind === "INSERT_FILTER") return "Filter here";
  return known(workers) ? plural(workers, "worker") : "Suggestion";
}

/** @param {Suggestion} suggestion */
export function isJoint({ togetherWith = {} }) {
  return Object.keys(togetherWith).length > 0;
}

/**
 * The operators that a suggestion is about, each with the workers that it would get.
 * @param {Suggestion} suggestion
 */
export function workersOf({ operator, workers, togetherWith = {} }) {
  return new Map([[operator, workers], ...Object.entries(togetherWith)]);
}

/** @param {Suggestion} suggestion */
function forecastOf(suggestion) {
  if (!known(suggestion.speedup)) return null;
  const [figure, words] = gain(suggestion);
  return h("span", {}, `${figure} ${words && isJoint(suggestion) ? "together" : words}`.trim());
}

/**
 * Nothing, unless the engine has registered a handler that can carry it out.
 * @param {Scene} scene
 * @param {Partial<Suggestion>} suggestion
 */
export function applyButton(scene, suggestion) {
  const onClick = () => apply(scene.frame.run.id, suggestion);
  const props = { class: "primary", "aria-disabled": state.applying, onClick };
  return canApply(scene, suggestion) && h("button", props, "Apply");
}

/** @param {Suggestion} suggestion */
export function dismissButton(suggestion) {
  return iconButton("close", "Dismiss this suggestion", () => dismiss(suggestion));
}

/**
 * Under the operator that would get more workers, or under the link that would get a filter.
 * @param {Scene} scene
 * @param {Suggestion} suggestion
 */
function placeOf({ graph }, { operator, link }) {
  const route = link && graph.findRoute(link);
  if (route) {
    const { y, height } = graph.boxes[route.source];
    const top = Math.max(route.label[1], y + height) + GAP_ABOVE;
    return { x: route.label[0] - GHOST_WIDTH / 2, y: top, stem: top - route.label[1] };
  }
  const box = link ? undefined : graph.boxOfItem.get(graph.operators.get(operator) ?? -1);
  return box && { x: box.x, y: box.y + box.height + GAP_ABOVE, stem: GAP_ABOVE };
}

/**
 * A joint suggestion has a node under each of its operators, and any of them acts for the whole.
 * @param {Scene} scene
 */
function nodesOf(scene) {
  /** @type {Rect[]} */
  const taken = [];
  const parts = activeSuggestions(scene).flatMap((suggestion) =>
    [...workersOf(suggestion)].map(([operator, workers]) => ({
      suggestion,
      part: { ...suggestion, operator, workers },
    })),
  );
  return parts.flatMap(({ suggestion, part }) => {
    const wanted = placeOf(scene, part);
    if (!wanted) return [];
    const place = { ...wanted, width: GHOST_WIDTH, height: GHOST_HEIGHT };
    while (taken.some((other) => overlap(other, place))) {
      place.y += GHOST_HEIGHT + 8;
      place.stem += GHOST_HEIGHT + 8;
    }
    taken.push(place);
    return { suggestion, part, place };
  });
}

/** @param {Scene} scene */
function overlay(scene) {
  return nodesOf(scene).map(({ suggestion, part, place }) => {
    const { id, text } = suggestion;
    const style = { translate: `${place.x}px ${place.y}px`, "--stem": `${place.stem}px` };
    return h(
      "div",
      {
        key: `${id} ${part.operator}`,
        class: "ghost",
        role: "group",
        "aria-label": text,
        title: text,
        style,
      },
      h("span", { class: "ghost-text" }, h("b", {}, suggestionTitle(part)), forecastOf(suggestion)),
      applyButton(scene, suggestion),
      dismissButton(suggestion),
    );
  });
}

/** @type {import("./index.js").Layer} */
export const suggestions = {
  id: "suggestions",
  name: "Suggestions",
  overlay,
  covers: (scene) => nodesOf(scene).map(({ place }) => place),
  legend: () => entry(h("i", { class: "swatch ghostly" }), "A change, with its forecast"),
  controls: ({ settings: { dismissed } }) =>
    dismissed.length > 0 &&
    h(
      "button",
      { class: "text-button", onClick: () => editSetting("dismissed", "remove", dismissed) },
      `Restore ${dismissed.length} dismissed`,
    ),
};
