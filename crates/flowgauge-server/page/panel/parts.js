// The pieces that the side panel is made of.

import { reveal, select } from "../data/actions.js";
import { state } from "../data/state.js";
import { h } from "../lib/dom.js";
import { UNKNOWN, change, clock, gain, known } from "../lib/format.js";
import { iconButton } from "../lib/icons.js";

/** @import { Graph } from "../data/graph.js" */
/** @import { Scene } from "../data/scene.js" */
/** @import { Difference, Figure, LinkRef } from "../data/types.js" */
/** @import { Content } from "../lib/dom.js" */

/**
 * @param {Content} mark
 * @param {string} title
 * @param {Content} subtitle
 */
export function panelHead(mark, title, subtitle) {
  return h(
    "header",
    { class: "panel-head" },
    h("div", {}, h("h2", {}, mark, h("span", {}, title)), h("p", { class: "note" }, subtitle)),
    iconButton("close", "Close the details", () => select(null)),
  );
}

/**
 * @param {string} title
 * @param {string | null} remark
 * @param {...Content} content
 */
export function section(title, remark, ...content) {
  const heading = h("h3", {}, title, remark && h("span", {}, remark));
  return h("section", { key: title }, heading, ...content);
}

/**
 * What shares and rates cover.
 * @param {Scene} scene
 */
export function period({ ended, connected, view, frame }) {
  if (ended) return "whole run";
  return view.at === null && connected && !state.silent
    ? "now"
    : `at ${clock(frame.run.elapsedSeconds)}`;
}

/** @param {...(Content[] | false)} rows Each a term and its value. */
export function facts(...rows) {
  return h(
    "dl",
    { class: "facts" },
    rows.map((row) => row && h("div", {}, h("dt", {}, row[0]), h("dd", {}, row[1]))),
  );
}

/**
 * A small table whose first column names the rows.
 * @param {string[]} heads
 * @param {...(Content[] | false | null)} rows
 */
export function figures(heads, ...rows) {
  const headCells = heads.map((head) => (head ? h("th", { scope: "col" }, head) : h("td")));
  /** @param {Content[]} cells */
  const line = ([name, ...values]) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, name),
      values.map((value) => h("td", {}, value)),
    );
  return h(
    "table",
    { class: "figures" },
    h("thead", {}, h("tr", {}, headCells)),
    h(
      "tbody",
      {},
      rows.map((row) => row && line(row)),
    ),
  );
}

/** @param {...([string, Difference, (value: Figure) => string] | false)} rows */
export function differences(...rows) {
  return figures(
    ["", "Before", "After", "Change"],
    ...rows
      .filter((row) => row !== false)
      .map(([name, row, format]) => [
        name,
        format(row.before),
        format(row.after),
        known(row.change) ? change(row.change) : UNKNOWN,
      ]),
  );
}

/**
 * A bar that is filled to `share`, or hatched if that is unknown.
 * @param {Figure} share
 * @param {string} color
 */
export function meter(share, color) {
  const style = { "--share": `${Math.round((share || 0) * 100)}%`, "--color": color };
  return h("span", { class: known(share) ? "meter" : "meter unknown", style });
}

/**
 * @param {Graph} graph
 * @param {string} operator
 */
export function operatorButton(graph, operator) {
  const onClick = () => reveal(graph, { operator });
  return h(
    "button",
    { class: "text-button", title: graph.nameOf(operator), onClick },
    graph.nameOf(operator, "wide"),
  );
}

/**
 * @param {Graph} graph
 * @param {LinkRef} link
 */
export function linkButton(graph, link) {
  const onClick = () => reveal(graph, { link });
  return h(
    "button",
    { class: "text-button", title: graph.nameOfLink(link), onClick },
    graph.nameOfLink(link, "narrow"),
  );
}

/** @param {Parameters<typeof gain>[0]} forecast */
export function gainHeading(forecast) {
  const [figure, words] = gain(forecast);
  return [h("b", { class: words ? "gain" : "gain none" }, figure), h("span", {}, words)];
}
