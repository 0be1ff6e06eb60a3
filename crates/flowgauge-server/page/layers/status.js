// Each operator's state, on a badge that no other layer colours, and how it spends its time.

import { h } from "../lib/dom.js";
import { capitalized, known } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { SHARES, STATES, stateStyle } from "../lib/words.js";
import { entry, swatch } from "./legend.js";

/** @import { Figure, ShareName } from "../data/types.js" */

const FAILED = STATES.indexOf(stateStyle("failed"));

/** @param {string} state */
export function stateBadge(state) {
  const style = stateStyle(state);
  return h("span", { class: "badge", "data-state": style.id }, icon(style.icon));
}

/**
 * A bar of the parts of someone's time. It is hatched if they are unknown.
 * @param {(share: ShareName) => Figure} shareOf
 */
export function splitBar(shareOf) {
  return h(
    "span",
    { class: known(shareOf("busy")) ? "split" : "split unknown" },
    SHARES.map(({ id }) => {
      const share = shareOf(id) ?? NaN;
      const style = { "flex-grow": share.toFixed(3), "--color": `var(--${id})` };
      return share >= 0.005 && h("i", { style });
    }),
  );
}

/** @param {Float32Array} shares */
function shows(shares) {
  for (let item = 0; item < shares.length; item += 1) if (shares[item] >= 0.005) return true;
  return false;
}

let seen = { run: "", shares: SHARES.slice(0, 3) };

/**
 * The three usual shares, and those that this run has had. None leaves the legend once it is there.
 * @param {import("../data/types.js").Frame} frame
 */
function sharesSeen({ run, items }) {
  const before = seen.run === run.id ? seen.shares : SHARES.slice(0, 3);
  const shares = SHARES.filter((share) => before.includes(share) || shows(items[share.id]));
  seen = { run: run.id, shares };
  return shares;
}

/** @type {import("./index.js").Layer} */
export const status = {
  id: "status",
  name: "Status",
  legend: () => [
    ...STATES.slice(1).map(({ id }) => entry(stateBadge(id), capitalized(id))),
    h("span", { class: "legend-break" }),
    ...SHARES.map(({ id, meaning }) =>
      entry(swatch(`var(--${id})`), `${capitalized(id)}: ${meaning}`),
    ),
  ],
  key: ({ frame }) =>
    sharesSeen(frame).map(({ id, gist }) =>
      entry(swatch(`var(--${id})`), gist ? `${capitalized(id)} (${gist})` : capitalized(id)),
    ),
  flags({ frame: { items } }) {
    const flags = [];
    for (let item = -1; (item = items.state.indexOf(FAILED, item + 1)) >= 0;) {
      flags.push({ item, color: "var(--danger)" });
    }
    return flags;
  },
  card: ({ graph, frame }, item) => ({
    badge: stateBadge(STATES[frame.items.state[item]].id),
    bar: !graph.isScope(item) && splitBar((share) => frame.items[share][item]),
  }),
};
