// The pieces that legends are made of.

import { h } from "../lib/dom.js";

/** @import { Content } from "../lib/dom.js" */

/**
 * @param {Content} sample
 * @param {string} text
 */
export function entry(sample, text) {
  return h("span", { class: "legend-entry" }, sample, text);
}

/** @param {string | null} color Null is the hatching that stands for unknown. */
export function swatch(color) {
  return h("i", { class: color ? "swatch" : "swatch unknown", style: { "--color": color } });
}
