// How long a message waits on each link, and how long a record spends in each operator.

import { h } from "../lib/dom.js";
import { duration, known } from "../lib/format.js";
import { entry } from "./legend.js";

/** A wait stands out if it is this share of the slowest path's time. */
const STANDS_OUT = 0.25;

/** @param {string} text */
function chip(text) {
  return h("span", { class: "chip record-time" }, text);
}

/** @type {import("./index.js").Layer} */
export const latency = {
  id: "latency",
  name: "Latency",
  legend: () => [
    entry(chip("5 ms"), "A record's mean time in the operator."),
    "Each link is labelled with the mean wait in its queue.",
  ],
  key: () => entry(chip("5 ms"), "Mean time of a record"),
  card({ frame, changes }, item) {
    const seconds = frame.items.recordSeconds[item];
    // A comparison has this place for itself.
    return known(seconds) && !changes ? { chip: chip(duration(seconds)) } : {};
  },
  label({ frame }, route) {
    // Of a bundle, the longest.
    const waits = route.links.map((link) => frame.links.queueWaitSeconds[link]).filter(known);
    if (waits.length === 0) return null;
    const seconds = waits.reduce((a, b) => Math.max(a, b));
    const whole = frame.slowestPath?.estimatedSeconds ?? Infinity;
    return { text: `${duration(seconds)} wait`, strong: seconds >= STANDS_OUT * whole };
  },
};
