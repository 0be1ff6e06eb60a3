// Operators and scopes as elements, for when they are large enough to read.

import { select, toggleScope } from "../data/actions.js";
import { classes, h } from "../lib/dom.js";
import { UNKNOWN, duration, known, percent, plural, rate, slotsInUse } from "../lib/format.js";
import { icon, iconButton } from "../lib/icons.js";
import { SHARES, STATES, verdictStyle } from "../lib/words.js";

/** @import { Box } from "../data/graph.js" */
/** @import { Scene } from "../data/scene.js" */
/** @import { CardParts, Layer } from "../layers/index.js" */
/** @import { Emphasis } from "./emphasis.js" */

/** How many characters of a name fit on one line, and on each of two in a smaller type. */
const ROOM = { near: { one: 14, each: 18 }, small: { one: 9, each: 15 } };

/**
 * Where to break a name between words, so that neither line has more than `each` characters.
 * @param {string} name
 * @param {number} each
 */
function breakOf(name, each) {
  const between = [...name.matchAll(/(?<=[_.…/ -])(?=\D)|(?<=[a-z])(?=[A-Z])|$/g)];
  const fitting = between.filter(({ index }) => index <= each && name.length - index <= each);
  return (fitting.findLast(({ index }) => name[index - 1] === " ") ?? fitting.at(-1))?.index;
}

/**
 * A name on two lines. It breaks between words, unless one line would then be too long.
 * @param {string} name
 * @param {number} each
 */
function twoLines(name, each) {
  const half = Math.ceil(name.length / 2);
  const split = breakOf(name, each) ?? (/[\udc00-\udfff]/.test(name[half]) ? half + 1 : half);
  return [h("span", {}, name.slice(0, split)), h("span", {}, name.slice(split))];
}

/** @param {Box} box */
function placed({ x, y, width, height }) {
  return { translate: `${x}px ${y}px`, width: `${width}px`, height: `${height}px` };
}

/**
 * @param {Scene} scene
 * @param {Box} box An open scope.
 * @param {Emphasis} emphasis
 */
export function scopeFrame({ graph, frame }, box, { selected }) {
  const { item } = box;
  const onClick = () => toggleScope(graph, item);
  return h(
    "div",
    { key: item, class: classes("scope", box === selected && "selected"), style: placed(box) },
    h(
      "button",
      {
        class: "scope-title",
        title: graph.names[item],
        "aria-expanded": true,
        "data-scope": item,
        onClick,
      },
      icon("down"),
      h("b", {}, graph.shortName(item, "wide")),
      h("span", {}, duration(frame.items.inclusiveSeconds[item])),
    ),
  );
}

/**
 * @param {Scene} scene
 * @param {Box} box An operator or a closed scope.
 * @param {Layer[]} layers
 * @param {Emphasis} emphasis
 * @param {boolean} tabStop Cards share one stop of the Tab key, and arrow keys move between them.
 * @param {boolean} small Whether it is so far away that its name is set larger.
 */
export function card(scene, box, layers, { named, selected, lit }, tabStop, small) {
  const { graph, frame } = scene;
  const { item } = box;
  const [isScope, removed] = [graph.isScope(item), graph.isRemoved(item)];
  const shown = removed ? layers.filter(({ id }) => id === "change") : layers;
  /** @type {CardParts} */
  const parts = Object.assign({}, ...shown.map((layer) => layer.card?.(scene, item)));
  const tint = removed ? undefined : layers.find((layer) => layer.tint)?.tint?.(scene, item);
  const room = small ? ROOM.small : ROOM.near;
  const wide = graph.shortName(item, "wide");
  const fits = !small && (wide.length <= room.each || breakOf(wide, room.each) !== undefined);
  const name = fits ? wide : graph.shortName(item, "narrow");
  const wraps = name.length > room.one;
  const workers = frame.items.workers[item];
  const lines = isScope ? scopeLines(scene, item) : operatorLines(scene, item);
  // The mean hides what a verdict of skew is about.
  if (!isScope && named.get(box) === verdictStyle("skew")) {
    lines.left = `busiest ${percent(frame.items.busiestWorker[item])}`;
  }

  const face = h(
    "button",
    {
      class: "face",
      "data-item": item,
      "aria-pressed": box === selected,
      tabindex: tabStop ? 0 : -1,
      onClick: () => select(graph.selectionOf(item)),
      onDblClick: isScope ? () => toggleScope(graph, item) : undefined,
    },
    h(
      "span",
      { class: classes("card-head", tint === null && "unknown"), style: { "--tint": tint } },
      parts.badge,
      h("b", { class: "name" }, wraps ? twoLines(name, room.each) : name),
      parts.mark,
      parts.count || (workers > 1 && h("span", { class: "count" }, `×${workers}`)),
    ),
    h("span", { class: "visually-hidden" }, STATES[frame.items.state[item]]?.id),
    removed
      ? h("span", { class: "card-body absent" }, "Only in the baseline", parts.chip)
      : h(
          "span",
          { class: "card-body" },
          h("span", { class: "lead" }, h("b", {}, lines.figure), " ", lines.unit, parts.aside),
          parts.bar,
          h(
            "span",
            { class: "foot" },
            parts.chip || h("span", {}, lines.left),
            h("span", {}, lines.right),
          ),
        ),
  );
  return h(
    "div",
    {
      key: item,
      class: classes(
        "card",
        wraps && "wraps",
        isScope && "closed",
        removed && "removed",
        lit && !lit.has(box) && "dim",
      ),
      "data-id": graph.ids[item],
      "data-tone": named.get(box)?.tone,
      style: placed(box),
    },
    face,
    isScope &&
      iconButton("expand", `Open ${graph.names[item]}`, () => toggleScope(graph, item), {
        "aria-expanded": false,
        "data-scope": item,
        tabindex: tabStop ? 0 : -1,
      }),
  );
}

/**
 * @param {Scene} scene
 * @param {number} item
 */
function operatorLines({ frame: { items } }, item) {
  const wait = SHARES.slice(1).reduce((a, b) => (items[b.id][item] > items[a.id][item] ? b : a)).id;
  const flow =
    known(items.recordsInPerSecond[item]) && items.recordsIn[item] > 0
      ? items.recordsInPerSecond
      : items.recordsOutPerSecond;
  const [slots, inUse] = [items.slots[item], items.slotUtilization[item]];
  const hasOnlySlots = known(slots) && !known(items.busy[item]);
  const waits = items[wait][item] >= 0.005 ? `${percent(items[wait][item])} ${wait}` : "";
  return {
    figure: percent(hasOnlySlots ? inUse : items.busy[item]),
    unit: hasOnlySlots ? "in use" : "busy",
    left: known(slots) ? slotsInUse(inUse, slots) : waits,
    right: known(flow[item]) ? rate(flow[item]) : UNKNOWN,
  };
}

/**
 * @param {Scene} scene
 * @param {number} item
 */
function scopeLines({ graph, frame: { items } }, item) {
  return {
    figure: duration(items.inclusiveSeconds[item]),
    unit: "of work",
    left: plural(graph.sizeOf(item), "operator"),
    right: "",
  };
}
