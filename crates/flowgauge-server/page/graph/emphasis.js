// What stands out on the stage whatever the layers: the verdicts, the selection and a search.

import { state } from "../data/state.js";
import { VICTIM, runVerdictStyle, verdictStyle } from "../lib/words.js";
import { matches } from "./search.js";

/** @import { Box, Route } from "../data/graph.js" */
/** @import { Scene } from "../data/scene.js" */

/**
 * @typedef {object} Emphasis
 * @property {Map<Box | Route, ReturnType<typeof verdictStyle>>} named What the verdicts name.
 * @property {Box | Route | undefined} selected
 * @property {Set<Box | Route> | null} lit If set, all else is dimmed.
 */

/**
 * @param {Scene} scene
 * @returns {Emphasis}
 */
export function emphasisOf({ graph, frame, view }) {
  /** @type {Emphasis["named"]} */
  const named = new Map();
  const verdicts = [frame.verdict, ...frame.otherVerdicts];
  for (const verdict of verdicts) {
    const style =
      verdict === frame.verdict
        ? runVerdictStyle(verdict.kind, frame.run.state)
        : verdictStyle(verdict.kind);
    const boxes = verdict.operators.map((id) => graph.boxShowing(graph.operators.get(id)));
    const links = [...verdict.links, ...(verdict.cycle ?? []).map(({ link }) => link)];
    for (const shape of [...boxes, ...links.map((link) => graph.findRoute(link))]) {
      if (shape && !named.has(shape)) named.set(shape, style);
    }
  }
  for (const id of verdicts.flatMap(({ victims }) => victims)) {
    const box = graph.boxShowing(graph.operators.get(id));
    if (box && !named.has(box)) named.set(box, VICTIM);
  }

  /** @type {Emphasis["lit"]} */
  let lit = null;
  if (state.search) {
    lit = new Set(matches(graph).flatMap((item) => graph.boxShowing(item) ?? []));
  } else if (view.spotlight && named.size) {
    const withEnds = [...named.keys()].flatMap((shape) =>
      "links" in shape ? [shape, graph.boxes[shape.source], graph.boxes[shape.target]] : [shape],
    );
    lit = new Set(withEnds);
  }

  const { selection } = view;
  const selected =
    selection && "link" in selection
      ? graph.findRoute(selection.link)
      : graph.boxShowing(graph.findItem(selection));
  return { named, selected, lit };
}
