// The bar at the top: which run this is, and the way to others.

import { openRun } from "../data/actions.js";
import { address } from "../data/api.js";
import { isSilent } from "../data/silence.js";
import { setState, state } from "../data/state.js";
import { stateBadge } from "../layers/status.js";
import { byId, h, render } from "../lib/dom.js";
import { capitalized, clock } from "../lib/format.js";
import { icon, iconButton } from "../lib/icons.js";
import { menu } from "./menu.js";
import { showRuns } from "./runs.js";
import { toggleTheme } from "./theme.js";

const REPORTS = [
  { format: "html", name: "HTML", use: "One file with the graph" },
  { format: "md", name: "Markdown", use: "For an issue or a chat" },
  { format: "json", name: "JSON", use: "For programs, and as a baseline" },
  { format: "folded", name: "Folded stacks", use: "For flame-graph tools" },
  { format: "dot", name: "DOT", use: "For Graphviz" },
];

/** @param {import("../data/scene.js").Scene | null} scene */
export function drawHeader(scene) {
  const run = scene?.frame.run;
  const title = run ? `${run.name} · workflow status` : "Workflow status";
  if (document.title !== title) document.title = title;
  render(
    byId("title"),
    h("h1", { title: run?.name }, run?.name ?? "Workflow status"),
    scene && runState(scene),
    h("p", { class: "other-runs", role: "status" }, run && otherRuns(run.id)),
  );
  render(
    byId("actions"),
    button("list", "Runs", () => showRuns("open")),
    run && button("compare", "Compare", () => showRuns("compare")),
    run && menu("download", "download", "Download", () => downloads(run.id)),
    iconButton("theme", "Switch between light and dark", toggleTheme),
  );
}

/** @param {import("../data/scene.js").Scene} scene */
function runState(scene) {
  const { run } = scene.frame;
  const time = h("span", {}, clock(run.elapsedSeconds));
  if (isSilent(scene)) {
    const title =
      "No new status has come for some seconds. The process may be frozen, or its sampler short of time.";
    const props = { class: "run-state", "data-state": "silent", "data-tone": "danger", title };
    return h(
      "p",
      props,
      icon("alert"),
      h("b", {}, "Silent"),
      h("span", {}, `since ${clock(run.elapsedSeconds)}`),
    );
  }
  const isReplay = scene.view.at !== null && !scene.ended;
  return isReplay
    ? h(
        "p",
        { class: "run-state", "data-state": "replay" },
        icon("clock"),
        h("b", {}, "Replay"),
        time,
      )
    : h(
        "p",
        { class: "run-state", "data-state": run.state },
        stateBadge(run.state),
        h("b", {}, capitalized(run.state)),
        time,
      );
}

/** @param {string} shown */
function otherRuns(shown) {
  const live = state.others?.of === shown ? state.others.live : [];
  if (live.length === 0) return null;
  const [[id, name]] = live;
  const [text, onClick] =
    live.length === 1
      ? [`Also live: ${name}`, () => openRun(id)]
      : ["Other runs are live", () => showRuns("open", { state: "running" })];
  return h("button", { class: "toggle", title: text, onClick }, h("span", {}, text));
}

/**
 * @param {import("../lib/icons.js").IconName} iconName
 * @param {string} label
 * @param {() => void} onClick
 */
function button(iconName, label, onClick) {
  const text = h("span", { class: "button-label" }, label);
  return h("button", { class: "button", onClick }, icon(iconName), text);
}

/** @param {string} run */
function downloads(run) {
  const onClick = () => setState({ menu: null });
  return REPORTS.map(({ format, name, use }) =>
    h(
      "a",
      { href: address("report", { run, format }), download: "", onClick },
      h("b", {}, name),
      h("span", { class: "note" }, use),
    ),
  );
}
