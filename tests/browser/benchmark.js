// The browser's half of benches/benches/page.rs.
//
//   node tests/browser/benchmark.js speed|heap URL

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";

import { bareTab } from "./support/bare.js";
import { eventually } from "./support/engine.js";

const UPDATES = 40;
const HEAP_MINUTES = 10;
/** A browser that has just started is busy with itself, and a user's has not just started. */
const SETTLE_MS = 1500;

const [mode, url] = process.argv.slice(2);
const tab = await bareTab();
await tab.send("Page.addScriptToEvaluateOnNewDocument", { source: `(${instrument})()` });
await sleep(SETTLE_MS);
await tab.send("Page.navigate", { url });
const firstPaintMs = await eventually(() => tab.evaluate(() => globalThis.timing.painted));

// The costliest way to look at the graph: a table sorted by a live figure, and a panel with charts.
await tab.evaluate(() => globalThis.document.querySelector(".tab").click());
await sleep(SETTLE_MS);
await click("Busy");
await search("operator-2500");
console.log(JSON.stringify(mode === "heap" ? await heap() : await speed()));
assert.deepEqual(await tab.evaluate(() => globalThis.timing.errors), []);
await tab.close();

/** Runs in the page. An update is all the script from one frame's arrival to the next one's. */
function instrument() {
  const timing = (globalThis.timing = { updates: [], frames: 0, errors: [] });
  addEventListener("error", ({ message }) => timing.errors.push(message));
  const timed = (work) => (argument) => {
    if (argument?.data instanceof ArrayBuffer) {
      timing.frames += 1;
      timing.updates = [...timing.updates.slice(-99), 0];
      timing.onFrame?.();
    }
    const began = performance.now();
    work(argument);
    if (timing.updates.length) {
      timing.updates[timing.updates.length - 1] += performance.now() - began;
    }
  };
  const nextFrame = requestAnimationFrame;
  globalThis.requestAnimationFrame = (work) => nextFrame(timed(work));
  const { set } = Object.getOwnPropertyDescriptor(WebSocket.prototype, "onmessage");
  Object.defineProperty(WebSocket.prototype, "onmessage", {
    set(listener) {
      set.call(this, listener && timed(listener));
    },
  });
  // The frame after the one that drew the graph begins only once that one has been painted.
  timing.painted = new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      observer.disconnect();
      nextFrame(() => resolve(performance.now()));
    });
    observer.observe(document, { subtree: true, attributeFilter: ["data-drawn"] });
  });
}

function click(name) {
  return tab.evaluate((name) => {
    const buttons = [...document.querySelectorAll("button")];
    buttons.find((button) => (button.ariaLabel ?? button.textContent) === name).click();
  }, name);
}

async function search(name) {
  await tab.evaluate((name) => {
    const input = document.getElementById("search");
    input.value = name;
    input.dispatchEvent(new Event("input"));
    input.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
  }, name);
  await eventually(() =>
    tab.evaluate((name) => document.querySelector(`.card[data-id="${name}"]`) !== null, name),
  );
}

function frames(count) {
  return tab.evaluate((count) => {
    const { timing } = globalThis;
    const last = timing.frames + count;
    return new Promise((resolve) => (timing.onFrame = () => timing.frames >= last && resolve()));
  }, count);
}

/** The processor time that Chromium itself has counted for all script, of whatever origin. */
async function scriptSeconds() {
  const { metrics } = await tab.send("Performance.getMetrics");
  return metrics.find(({ name }) => name === "ScriptDuration").value;
}

async function updates() {
  await frames(2);
  const before = await scriptSeconds();
  await frames(UPDATES);
  const meanCpuMs = ((await scriptSeconds()) - before) * (1000 / UPDATES);
  const times = await tab.evaluate(
    (count) => globalThis.timing.updates.slice(-count - 1, -1),
    UPDATES,
  );
  times.sort((a, b) => a - b);
  const at = (share) => tenths(times[Math.ceil(share * UPDATES) - 1]);
  return { medianMs: at(0.5), p95Ms: at(0.95), worstMs: at(1), meanCpuMs: tenths(meanCpuMs) };
}

function tenths(value) {
  return Number(value.toFixed(1));
}

async function speed() {
  await tab.send("Performance.enable", { timeDomain: "threadTicks" });
  const near = await updates();
  await click("Fit the graph");
  const fitted = await updates();
  // The peer: what a page that was sent the whole status would spend before it drew anything.
  const parseStatusMs = await tab.evaluate(async () => {
    const text = await (await fetch("api/status")).text();
    const times = [1, 2, 3].map(() => {
      const began = performance.now();
      JSON.parse(text);
      return performance.now() - began;
    });
    return Math.round(Math.min(...times));
  });
  return { firstPaintMs: Math.round(firstPaintMs), fitted, near, parseStatusMs };
}

/** Looks around as a user would, and weighs the heap in the same view twice a minute. */
async function heap() {
  const [bytes, nodes] = [[], []];
  const began = Date.now();
  for (let round = 1; round <= 2 * HEAP_MINUTES; round += 1) {
    await search(`operator-${round * 211}`);
    await click("Fit the graph");
    await sleep(5000);
    await search("operator-2500");
    await sleep(Math.max(0, began + round * 30_000 - Date.now()));
    await tab.send("HeapProfiler.collectGarbage");
    const { usedSize, backingStorageSize = 0 } = await tab.send("Runtime.getHeapUsage");
    bytes.push(usedSize + backingStorageSize);
    nodes.push((await tab.send("Memory.getDOMCounters")).nodes);
  }
  const growth = (values) => Math.min(...values.slice(-4)) / Math.min(...values.slice(2, 6));
  return {
    frames: await tab.evaluate(() => globalThis.timing.frames),
    megabytes: bytes.map((size) => (size / 1e6).toFixed(2)).join(" "),
    nodes: nodes.join(" "),
    growth: growth(bytes),
    nodeGrowth: growth(nodes),
  };
}
