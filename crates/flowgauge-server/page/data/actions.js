// What the user can do from more than one place.

import { isCramped, keepInPlace, show } from "../graph/camera.js";
import { STATES, stateStyle } from "../lib/words.js";
import { setView } from "./address.js";
import { Remote, address, call, every } from "./api.js";
import { editSetting } from "./settings.js";
import { defaultView, report, setState, state } from "./state.js";

/** @import { Graph } from "./graph.js" */
/** @import { Scene } from "./scene.js" */
/** @import { Selection } from "./state.js" */
/** @import { Suggestion, Verdict } from "./types.js" */

/** A verdict opens the scopes of no more of its operators than this. */
const MAX_REVEALED = 20;
/** The kinds of suggestion that the server passes to an engine. */
const APPLICABLE = ["BUMP_WORKERS", "INSERT_FILTER"];

/** @type {Remote<{ available: boolean, onlyWorkersOf?: string[] }>} */
const applying = new Remote();

/** @param {Selection | null} selection */
export function select(selection) {
  setView({ selection, spotlight: false });
}

/**
 * Selects something, and brings it into view if it is not.
 * @param {Graph} graph
 * @param {Selection} selection
 */
export function reveal(graph, selection) {
  select(selection);
  const selections = "link" in selection ? endsOf(selection.link) : [selection];
  bringIntoView(graph, selections);
}

/**
 * Shows what a verdict names, and dims the rest.
 * @param {Graph} graph
 * @param {Verdict} verdict
 */
export function showVerdict(graph, { operators, links }) {
  const named = operators.map((operator) => ({ operator }));
  /** @type {Selection | null} */
  let selection = null;
  if (named.length === 1) selection = named[0];
  else if (named.length === 0 && links.length === 1) selection = { link: links[0] };
  setView({ selection, spotlight: true });
  bringIntoView(graph, [...named, ...links.flatMap(endsOf)].slice(0, MAX_REVEALED));
}

/**
 * What the sentence at the top is about. For a failed run that is the operators that failed, though
 * its verdict may go on to name others that were stuck.
 * @param {Scene} scene
 * @returns {Verdict}
 */
export function headlineOf({ graph, frame: { run, verdict, items } }) {
  if (run.state !== "failed") return verdict;
  const failed = STATES.indexOf(stateStyle("failed"));
  const operators = graph.ids
    .slice(0, graph.operatorCount)
    .filter((_, item) => items.state[item] === failed);
  return operators.length ? { ...verdict, operators, links: [] } : verdict;
}

/** @type {string | null} The run whose first cause has been looked for. */
let openedRun = null;

/**
 * Goes to a run's first cause if a scope hides it or a phone cannot show it, unless
 * the user has chosen what to look at.
 * @param {Scene} scene
 */
export function openOnCause(scene) {
  const { graph, frame, view } = scene;
  const { kind, operators, links } = headlineOf(scene);
  const isFault = frame.run.state === "failed" || !["input-bound", "none"].includes(kind);
  if (!isFault || openedRun === frame.run.id) return;
  openedRun = frame.run.id;
  const { base, open, closed } = view.scopes;
  if (view.camera || view.selection || base !== "auto" || open.length + closed.length > 0) return;
  const first = operators.length ? [{ operator: operators[0] }] : links.slice(0, 1).flatMap(endsOf);
  if (isCramped() || first.some((cause) => !graph.boxOfItem.has(graph.findItem(cause) ?? -1))) {
    bringIntoView(graph, first);
  }
}

/** @param {import("./types.js").LinkRef} link */
function endsOf({ source, target }) {
  return [{ operator: source }, { operator: target }];
}

/**
 * @param {Graph} graph
 * @param {Selection[]} selections
 */
function bringIntoView(graph, selections) {
  const items = selections.flatMap((selection) => graph.findItem(selection) ?? []);
  const around = new Set(items.flatMap((item) => graph.ancestors(item)));
  const closed = [...around].filter((scope) => !graph.boxOfItem.get(scope)?.open);
  if (closed.length) setScopes(graph, closed, true);
  show(selections, closed.length ? graph : null);
}

/**
 * @param {Graph} graph
 * @param {number} scope
 */
export function toggleScope(graph, scope) {
  keepInPlace(graph, scope);
  setScopes(graph, [scope], !graph.boxOfItem.get(scope)?.open);
}

/**
 * @param {Graph} graph
 * @param {number[]} scopes
 * @param {boolean} opened
 */
function setScopes(graph, scopes, opened) {
  const ids = scopes.map((scope) => graph.ids[scope]);
  const { base, open, closed } = state.view.scopes;
  /** @type {(list: string[], add: boolean) => string[]} */
  const update = (list, add) => [...list.filter((id) => !ids.includes(id)), ...(add ? ids : [])];
  setView({ scopes: { base, open: update(open, opened), closed: update(closed, !opened) } });
}

/** @param {"open" | "closed"} base */
export function setAllScopes(base) {
  setView({ scopes: { base, open: [], closed: [] }, camera: null });
}

/** @param {string | null} run Null follows the newest. */
export function openRun(run) {
  setView({ ...defaultView(), table: state.view.table, run, pinned: run !== null });
}

/** @param {Scene} scene */
export function activeSuggestions({ frame, settings }) {
  return frame.suggestions.filter(({ id }) => !settings.dismissed.includes(id));
}

/** @param {Suggestion} suggestion */
export function dismiss({ id }) {
  editSetting("dismissed", "add", [id]);
}

/**
 * Whether the engine has registered a handler that can carry a suggestion out.
 * @param {Scene} scene
 * @param {Partial<Suggestion>} suggestion
 */
export function canApply({ frame, connected }, { kind, operator = "", togetherWith = {} }) {
  const { value } = applying.read(address("apply", { run: frame.run.id }), every(frame, 30));
  if (!connected || !value?.available || !APPLICABLE.includes(kind ?? "")) return false;
  const { onlyWorkersOf } = value;
  const operators = [operator, ...Object.keys(togetherWith)];
  return (
    !onlyWorkersOf ||
    (kind === "BUMP_WORKERS" && operators.every((id) => onlyWorkersOf.includes(id)))
  );
}

/**
 * Hands a suggestion to the engine. If that starts a run, shows it compared with the old one.
 * @param {string} run
 * @param {Partial<Suggestion>} suggestion
 */
export async function apply(run, suggestion) {
  if (state.applying) return;
  setState({ applying: true, problem: null });
  try {
    const answer = await call("POST", address("apply", { run }), suggestion);
    if (answer.run) {
      openRun(answer.run);
      setView({ baseline: run });
    }
    setState({ applying: Boolean(answer.run) && state.frame?.run.id !== answer.run });
  } catch (error) {
    setState({ applying: false });
    report("The suggestion was not applied", error);
  }
}
