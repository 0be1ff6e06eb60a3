// The verdict, in the server's words.

import { headlineOf, showVerdict } from "../data/actions.js";
import { byId, classes, h, render } from "../lib/dom.js";
import { compact } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { runVerdictStyle } from "../lib/words.js";
import { period } from "../panel/parts.js";

/** A longer one is set smaller and wraps, so that its end is not cut off. */
const LONGEST_HEADLINE = 84;

let announced = "";

/** @param {import("../data/scene.js").Scene} scene */
export function drawVerdict(scene) {
  const { graph } = scene;
  const { run, throughput } = scene.frame;
  const verdict = headlineOf(scene);
  const style = runVerdictStyle(verdict.kind, run.state);
  const names = verdict.operators.slice(0, 8).map((id) => graph.nameOf(id));
  const ends = verdict.links.slice(0, 4).flatMap(({ source, target }) => [source, target]);
  const named = names.length ? verdict.operators.slice(0, 8) : ends;
  const shortNames = named.map((id) => graph.nameOf(id, "wide"));
  const onPath = (scene.frame.slowestPath?.legs ?? []).map(({ operator }) => operator);
  const text = graph.abbreviate(verdict.text, [
    ...verdict.operators.slice(0, 20),
    ...ends,
    ...onPath,
  ]);
  const [headline, rest] = splitHeadline(text, shortNames);
  // Even when they are cut, long names leave no room for the end of the sentence.
  const isLong = headline.length > LONGEST_HEADLINE || text !== verdict.text;
  const idle = verdict.operators.length + verdict.links.length === 0;
  render(
    byId("verdict"),
    h(
      "button",
      {
        class: "verdict",
        "data-kind": verdict.kind,
        "data-tone": style.tone,
        "aria-disabled": idle,
        title: idle ? verdict.text : `${verdict.text}\nClick to show it in the graph.`,
        onClick: () => showVerdict(graph, verdict),
      },
      h("span", { class: "verdict-icon" }, icon(style.icon)),
      h(
        "span",
        { class: classes("verdict-text", isLong && "long") },
        h("span", { class: "visually-hidden" }, `${style.name}. `),
        h("b", {}, markNames(headline, shortNames)),
        h("span", {}, rest),
      ),
    ),
    h(
      "p",
      { class: "throughput" },
      h("b", {}, compact(throughput.perSecond)),
      h("span", {}, `records/s ${throughput.isRead ? "read" : "delivered"}, ${period(scene)}`),
    ),
  );

  // The sentence has figures that change all the time, and a screen reader should not follow them.
  const state = scene.view.at === null ? `Workflow ${run.state}` : "Replay";
  const gist = `${state}. ${style.name}${names.length ? ": " : ""}${names.join(", ")}`;
  if (gist !== announced) byId("announcer").textContent = announced = gist;
}

/**
 * Parts a text after its first clause of more than a word or two, and never inside one of `names`.
 * @param {string} text
 * @param {string[]} names
 */
function splitHeadline(text, names) {
  const masked = names.reduce((rest, name) => rest.replaceAll(name, "x".repeat(name.length)), text);
  const end = masked.search(/(?<=.{12})[:.] /s);
  return end < 0 ? [text, ""] : [text.slice(0, end + 2), text.slice(end + 2)];
}

/**
 * Sets names apart from the words around them: an operator may well be called "read" or "left".
 * @param {string} text
 * @param {string[]} names In the order in which the text has them.
 */
function markNames(text, names) {
  const pieces = [];
  let done = 0;
  for (const name of names.filter(Boolean)) {
    const standsAlone = (/** @type {number} */ at) =>
      !/\w/.test(text[at - 1] ?? "") && !/\w/.test(text[at + name.length] ?? "");
    let at = text.indexOf(name, done);
    while (at >= 0 && !standsAlone(at)) at = text.indexOf(name, at + 1);
    if (at < 0) continue;
    pieces.push(text.slice(done, at), h("mark", {}, name));
    done = at + name.length;
  }
  return [...pieces, text.slice(done)];
}
