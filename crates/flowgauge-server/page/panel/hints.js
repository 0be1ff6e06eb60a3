// Hints, by rule. Those of one rule say much the same, so all but the first are folded away.

import { h } from "../lib/dom.js";
import { exact } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { hintTitle } from "../lib/words.js";
import { linkButton, operatorButton } from "./parts.js";

/** @import { Graph } from "../data/graph.js" */
/** @import { Hint } from "../data/types.js" */

/**
 * @param {Graph} graph
 * @param {Hint[]} hints
 * @param {boolean} withPlaces Whether each leads to what it is about.
 */
export function hintList(graph, hints, withPlaces) {
  /** @param {Hint} hint */
  const place = ({ operator, link }) =>
    withPlaces && (link ? linkButton(graph, link) : operatorButton(graph, operator));
  /** @param {Hint} hint */
  const sentence = ({ text, operator, link }) =>
    h("p", {}, graph.abbreviate(text, [operator, ...(link ? [link.source] : [])]));
  /** @param {Hint} hint */
  const further = (hint) =>
    h("li", { key: JSON.stringify([hint.operator, hint.link]) }, place(hint), sentence(hint));
  /** @param {string} rule */
  const group = (rule) => {
    const [first, ...others] = hints.filter((hint) => hint.rule === rule);
    return h(
      "li",
      { key: rule, "data-rule": rule },
      h("p", { class: "hint-head" }, h("b", { title: rule }, hintTitle(rule)), place(first)),
      sentence(first),
      others.length > 0 &&
        h(
          "details",
          {},
          h("summary", {}, icon("right"), `${exact(others.length)} more like this`),
          h("ul", {}, others.map(further)),
        ),
    );
  };
  return h("ul", { class: "hints" }, [...new Set(hints.map(({ rule }) => rule))].map(group));
}
