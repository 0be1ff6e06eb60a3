// Changes that would help, as ghost nodes at the places that they concern.

import { activeSuggestions, apply, canApply, dismiss } from "../data/actions.js";
import { saveSettings } from "../data/settings.js";
import { state } from "../data/state.js";
import { h } from "../lib/dom.js";
import { gain, known, plural } from "../lib/format.js";
import { iconButton } from "../lib/icons.js";
import { entry } from "./legend.js";

/** @import { Scene } from "../data/scene.js" */
/** @import { Suggestion } from "../data/types.js" */

const GHOST_WIDTH = 200;
const GAP_ABOVE = 10;

/** @param {Suggestion} suggestion */
export function suggestionTitle({ kind, workers }) {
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
 * Nothing, unless the engine has registered a handler.
 * @param {Scene} scene
 * @param {Partial<Suggestion>} suggestion
 */
export function applyButton(scene, suggestion) {
  const onClick = () => apply(scene.frame.run.id, suggestion);
  const props = { class: "primary", "aria-disabled": state.applying, onClick };
  return canApply(scene) && h("button", props, "Apply");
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

/** @param {Scene} scene */
function overlay(scene) {
  /** @type {{ x: number, y: number }[]} */
  const taken = [];
  // A joint suggestion has a node under each of its operators, and any of them acts for the whole.
  const nodes = activeSuggestions(scene).flatMap((suggestion) =>
    [...workersOf(suggestion)].map(([operator, workers]) => ({
      suggestion,
      part: { ...suggestion, operator, workers },
    })),
  );
  return nodes.map(({ suggestion, part }) => {
    const place = placeOf(scene, part);
    if (!place) return null;
    while (
      taken.some(({ x, y }) => Math.abs(x - place.x) < GHOST_WIDTH && Math.abs(y - place.y) < 50)
    ) {
      place.y += 54;
      place.stem += 54;
    }
    taken.push(place);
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
  legend: () => entry(h("i", { class: "swatch ghostly" }), "A change, with its forecast"),
  controls: ({ settings: { dismissed } }) =>
    dismissed.length > 0 &&
    h(
      "button",
      { class: "text-button", onClick: () => saveSettings({ dismissed: [] }) },
      `Restore ${dismissed.length} dismissed`,
    ),
};
