// A run's graph as the server laid it out.
//
// Operators, scopes and the operators that only the baseline has are all "items", numbered in that
// order. A "box" is an item that is drawn, and a "route" is the arrow of one or more links.

import { groups } from "../lib/lists.js";

/** @import { LinkRef } from "./types.js" */
/** @import { Selection } from "./state.js" */

/** @typedef {{ x: number, y: number, width: number, height: number }} Rect */
/** @typedef {Rect & { item: number, open: boolean }} Box */

/**
 * @typedef {object} RouteFields
 * @property {number[]} links
 * @property {number} source The box that it leaves.
 * @property {number} target The box that it enters.
 * @property {string} path The line, which stops short of `tip` to leave room for an arrowhead.
 * @property {[number, number]} tip
 * @property {[number, number]} label
 */
/** @typedef {Rect & RouteFields} Route */

/**
 * @typedef {object} GraphMessage
 * @property {number} operatorCount
 * @property {number} scopeCount
 * @property {string[]} ids
 * @property {string[]} names
 * @property {[number, string][][]} shortNames For each of `ROOMS`, the items whose names are cut.
 * @property {string[]} kinds
 * @property {[string, number[]][]} groups Each kind, or name of operators without one, and its operators.
 * @property {number[]} ownWork The operators that stand for their scope's own work.
 * @property {(number | null)[]} parents
 * @property {[string, number[]][]} places Each source line, and the operators that it defines.
 * @property {number[]} scopeSizes How many operators each scope holds.
 * @property {[number, number, number][]} links Source, target and port.
 * @property {number[]} inferredLinks Those that were found from which operator wakes which.
 * @property {number[]} undirectedLinks Those of them whose source is only known to wait for their target.
 * @property {number} width
 * @property {number} height
 * @property {Box[]} boxes
 * @property {Route[]} routes Links past the end of `links` exist only in the baseline.
 */

/** How much room a name has: about 34, 24 or 12 characters. */
const ROOMS = /** @type {const} */ (["wide", "narrow", "tiny"]);

const LONGEST_IN_SENTENCE = 48;

export class Graph {
  #shortNames;
  #ownWork;
  /** @type {Map<number, number[]> | undefined} The links between two operators, by `#pair`. */
  #linksBetween;

  /** @param {GraphMessage} message */
  constructor(message) {
    this.operatorCount = message.operatorCount;
    this.scopeCount = message.scopeCount;
    this.ids = message.ids;
    this.names = message.names;
    this.kinds = message.kinds;
    this.#shortNames = message.shortNames.map((names) => new Map(names));
    this.#ownWork = new Set(message.ownWork);
    this.groups = new Map(message.groups);
    /** @type {(string | undefined)[]} By operator. */
    this.groupOf = new Array(this.operatorCount);
    for (const [group, operators] of this.groups) {
      for (const operator of operators) this.groupOf[operator] = group;
    }
    this.parents = message.parents;
    this.places = new Map(message.places);
    this.scopeSizes = message.scopeSizes;
    this.links = message.links;
    this.inferredLinks = new Set(message.inferredLinks);
    this.undirectedLinks = new Set(message.undirectedLinks);
    this.bounds = { x: 0, y: 0, width: message.width, height: message.height };
    this.boxes = message.boxes;
    this.routes = message.routes;

    /** @type {Map<string, number>} */
    this.operators = new Map();
    /** @type {Map<string, number>} */
    this.scopes = new Map();
    /** @type {Map<number | null, number[]>} The items in each scope, and under null the rest. */
    this.children = new Map();
    this.ids.forEach((id, item) => {
      (this.isScope(item) ? this.scopes : this.operators).set(id, item);
      const siblings = this.children.get(this.parents[item]);
      if (siblings) siblings.push(item);
      else this.children.set(this.parents[item], [item]);
    });
    if (this.scopeCount) this.#orderAsDeclared();
    this.boxOfItem = new Map(this.boxes.map((box) => [box.item, box]));
    /** @type {Route[]} By link. A link inside a closed scope has none. */
    this.routeOfLink = new Array(this.links.length);
    for (const route of this.routes) {
      for (const link of route.links) this.routeOfLink[link] = route;
    }
  }

  /** Puts each scope where its first operator was declared, and not after all of its sibling operators. */
  #orderAsDeclared() {
    const first = this.ids.map((_, item) => item);
    for (let operator = 0; operator < this.operatorCount; operator += 1) {
      let scope = this.parents[operator];
      for (; scope !== null && first[scope] === scope; scope = this.parents[scope]) {
        first[scope] = operator;
      }
    }
    for (const siblings of this.children.values()) siblings.sort((a, b) => first[a] - first[b]);
  }

  /** @param {number} item */
  isScope(item) {
    return item >= this.operatorCount && !this.isRemoved(item);
  }

  /** @param {number} item */
  isRemoved(item) {
    return item >= this.operatorCount + this.scopeCount;
  }

  /** @param {number} scope */
  sizeOf(scope) {
    return this.scopeSizes[scope - this.operatorCount];
  }

  /**
   * The scopes around an item, the innermost first.
   * @param {number} item
   */
  ancestors(item) {
    const scopes = [];
    for (let at = this.parents[item]; at !== null; at = this.parents[at]) scopes.push(at);
    return scopes;
  }

  /**
   * The box that shows an item: its own, or that of the closed scope around it.
   * @param {number | undefined} item
   */
  boxShowing(item) {
    for (let at = item ?? null; at !== null; at = this.parents[at]) {
      const box = this.boxOfItem.get(at);
      if (box) return box;
    }
    return undefined;
  }

  /**
   * An item's name, cut so that it still differs from all others.
   * @param {number} item
   * @param {(typeof ROOMS)[number]} room
   */
  shortName(item, room) {
    return this.#shortNames[ROOMS.indexOf(room)].get(item) ?? this.names[item];
  }

  /**
   * The name in a list that has scopes too, where a scope's own work would pass for the scope.
   * @param {number} item
   */
  listedName(item) {
    return this.shortName(item, "wide") + (this.#ownWork.has(item) ? ", own work" : "");
  }

  /**
   * @param {string} id
   * @param {(typeof ROOMS)[number]} [room] Without it, the name is whole.
   */
  nameOf(id, room) {
    const item = this.operators.get(id) ?? -1;
    return (room ? this.shortName(item, room) : this.names[item]) ?? id;
  }

  /**
   * @param {LinkRef} link
   * @param {(typeof ROOMS)[number]} [room] For each of its ends.
   */
  nameOfLink({ source, target, port }, room) {
    const link = (this.inferredLinks.size ? this.findLink({ source, target, port }) : -1) ?? -1;
    const between = this.undirectedLinks.has(link) ? "waits for" : "→";
    const ends = `${this.nameOf(source, room)} ${between} ${this.nameOf(target, room)}`;
    if (this.inferredLinks.has(link)) return `${ends} (inferred)`;
    return port ? `${ends} (port ${port})` : ends;
  }

  /** @param {Route} route */
  isInferred({ links }) {
    return links.every((link) => this.inferredLinks.has(link));
  }

  /** @param {Route} route */
  isUndirected({ links }) {
    return links.every((link) => this.undirectedLinks.has(link));
  }

  /**
   * A sentence of the server's, with the long names of some operators cut.
   * @param {string} text
   * @param {string[]} operators Their ids.
   */
  abbreviate(text, operators) {
    const long = operators.filter((id) => this.nameOf(id).length > LONGEST_IN_SENTENCE);
    // One name may be the start of another.
    long.sort((a, b) => this.nameOf(b).length - this.nameOf(a).length);
    return long.reduce((cut, id) => cut.split(this.nameOf(id)).join(this.nameOf(id, "wide")), text);
  }

  /**
   * @param {number} link
   * @returns {LinkRef}
   */
  linkRef(link) {
    const [source, target, port] = this.links[link];
    return { source: this.ids[source], target: this.ids[target], port };
  }

  /** @param {LinkRef} link */
  findLink({ source, target, port }) {
    const [from, to] = [this.operators.get(source), this.operators.get(target)];
    if (from === undefined || to === undefined) return undefined;
    this.#linksBetween ??= groups([...this.links.keys()], (link) =>
      this.#pair(this.links[link][0], this.links[link][1]),
    );
    const links = this.#linksBetween.get(this.#pair(from, to));
    return links?.find((link) => this.links[link][2] === port);
  }

  /**
   * @param {number} source
   * @param {number} target
   */
  #pair(source, target) {
    return source * this.operatorCount + target;
  }

  /** @param {LinkRef} link */
  findRoute(link) {
    return /** @type {Route | undefined} */ (this.routeOfLink[this.findLink(link) ?? -1]);
  }

  /** @param {Selection | null} selection */
  findItem(selection) {
    if (!selection || "link" in selection) return undefined;
    return "scope" in selection
      ? this.scopes.get(selection.scope)
      : this.operators.get(selection.operator);
  }

  /**
   * @param {number} item
   * @returns {Selection}
   */
  selectionOf(item) {
    return this.isScope(item) ? { scope: this.ids[item] } : { operator: this.ids[item] };
  }
}

/**
 * @param {Rect} a
 * @param {Rect} b
 */
export function overlap(a, b) {
  return (
    a.x <= b.x + b.width && b.x <= a.x + a.width && a.y <= b.y + b.height && b.y <= a.y + a.height
  );
}

/**
 * The smallest rectangle around some, of which there is at least one.
 * @param {Rect[]} rects
 */
export function around(rects) {
  return rects.reduce((a, b) => {
    const [x, y] = [Math.min(a.x, b.x), Math.min(a.y, b.y)];
    const right = Math.max(a.x + a.width, b.x + b.width);
    const bottom = Math.max(a.y + a.height, b.y + b.height);
    return { x, y, width: right - x, height: bottom - y };
  });
}
