// A small bar per worker, so that one busy worker does not hide in the mean.

import { workerShares } from "../data/frame.js";
import { h } from "../lib/dom.js";
import { entry } from "./legend.js";

/** @param {number[]} shares */
function bars(shares) {
  return h(
    "span",
    { class: "worker-bars" },
    shares.map((share) => h("i", { style: { "--share": `${Math.round(share * 100)}%` } })),
  );
}

const SAMPLE = [1, 0.5, 0.2];

/** @type {import("./index.js").Layer} */
export const workers = {
  id: "workers",
  name: "Workers",
  legend: () =>
    entry(
      bars(SAMPLE),
      "A bar per worker, as high as it is busy. Past 16, from busiest to idlest.",
    ),
  key: () => entry(bars(SAMPLE), "Workers"),
  card: ({ graph, frame }, item) => ({
    aside: !graph.isScope(item) && bars(workerShares(frame, item)),
  }),
};
