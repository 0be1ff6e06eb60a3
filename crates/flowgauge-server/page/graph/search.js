// Finds operators and scopes by name, id, kind or source line.

import { reveal } from "../data/actions.js";
import { changed, setState, state } from "../data/state.js";
import { byId, h } from "../lib/dom.js";
import { exact } from "../lib/format.js";
import { icon } from "../lib/icons.js";

/** @import { Graph } from "../data/graph.js" */

const MAX_LISTED = 8;

let found = {
  graph: /** @type {Graph | null} */ (null),
  text: "",
  items: /** @type {number[]} */ ([]),
};
let active = 0;

/**
 * The items that match the search, those with the shortest names first.
 * @param {Graph} graph
 */
export function matches(graph) {
  const defined = graph.places.get(state.search);
  if (defined) return defined;
  const text = state.search.trim().toLowerCase();
  if (found.graph !== graph || found.text !== text) {
    const fields = [graph.names, graph.ids, graph.kinds];
    const items = [...graph.ids.keys()]
      .filter((item) => fields.some((field) => field[item].toLowerCase().includes(text)))
      .sort((a, b) => graph.names[a].length - graph.names[b].length);
    found = { graph, text, items };
  }
  return found.items;
}

/**
 * @param {Graph} graph
 * @param {number} item
 */
function choose(graph, item) {
  // The text may have been typed since the last drawing, which then sees nothing to clear.
  /** @type {HTMLInputElement} */ (byId("search")).value = "";
  setState({ search: "" });
  reveal(graph, graph.selectionOf(item));
}

/**
 * @param {Graph} graph
 * @param {KeyboardEvent} event
 */
function press(graph, event) {
  const listed = state.search ? matches(graph).slice(0, MAX_LISTED) : [];
  if (!listed.length) return;
  if (event.key === "Enter") choose(graph, listed[active] ?? listed[0]);
  else if (event.key === "ArrowDown") active = (active + 1) % listed.length;
  else if (event.key === "ArrowUp") active = (active + listed.length - 1) % listed.length;
  else return;
  event.preventDefault();
  changed();
}

/** @param {Graph} graph */
export function searchBox(graph) {
  const items = state.search ? matches(graph) : [];
  const listed = items.slice(0, MAX_LISTED);
  const options = listed.map((item, position) =>
    h(
      "li",
      {
        id: `match-${position}`,
        role: "option",
        title: graph.names[item],
        "aria-selected": position === active,
        onClick: () => choose(graph, item),
      },
      h("b", {}, graph.listedName(item)),
      h("span", {}, graph.shortName(graph.parents[item] ?? -1, "narrow") ?? graph.kinds[item]),
    ),
  );
  const rest = items.length - listed.length;
  return h(
    "div",
    { class: "search" },
    icon("search"),
    h("input", {
      id: "search",
      role: "combobox",
      placeholder: "Find an operator",
      autocomplete: "off",
      spellcheck: "false",
      "aria-label": "Find an operator",
      "aria-expanded": listed.length > 0,
      "aria-controls": listed.length ? "matches" : null,
      "aria-activedescendant": listed.length ? `match-${active}` : null,
      value: state.search,
      onInput: (/** @type {{ target: HTMLInputElement }} */ { target }) => {
        active = 0;
        setState({ search: target.value });
      },
      onKeyDown: (/** @type {KeyboardEvent} */ event) => press(graph, event),
    }),
    h("kbd", { "aria-hidden": true }, "/"),
    state.search !== "" &&
      h(
        "div",
        { class: "popover matches" },
        listed.length > 0 &&
          h("ul", { id: "matches", role: "listbox", "aria-label": "Matches" }, options),
        h(
          "p",
          { class: "note", role: "status" },
          items.length === 0 && "Nothing matches. Try part of a name.",
          rest > 0 && `${exact(rest)} more. Keep typing.`,
        ),
      ),
  );
}
