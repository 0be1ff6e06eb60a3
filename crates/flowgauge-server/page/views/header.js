// The bar at the top: which run this is, and the way to others.

import { address } from "../data/api.js";
import { setState } from "../data/state.js";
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
    h("h1", {}, run?.name ?? "Workflow status"),
    run &&
      h(
        "p",
        { class: "run-state", "data-state": run.state },
        stateBadge(run.state),
        h("b", {}, capitalized(run.state)),
        h("span", {}, clock(run.elapsedSeconds)),
      ),
  );
  render(
    byId("actions"),
    button("list", "Runs", () => showRuns("open")),
    run && button("compare", "Compare", () => showRuns("compare")),
    run && menu("download", "download", "Download", () => downloads(run.id)),
    iconButton("theme", "Switch between light and dark", toggleTheme),
  );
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
