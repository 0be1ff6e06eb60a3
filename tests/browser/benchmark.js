// The browser's half of benches/benches/page.rs.
//
//   node tests/browser/benchmark.js speed|heap URL

import assert from "node:assert/strict";

import { launch } from "./support/chromium.js";
import { button, visit } from "./support/visit.js";

const UPDATES = 24;
const HEAP_MINUTES = 10;

const [mode, url] = process.argv.slice(2);
const browser = await launch();
const page = await visit(browser, "about:blank");
await page.addInitScript(instrument);
await page.goto(url);
const firstPaintMs = await (
  await page.waitForFunction(() => globalThis.timing.painted)
).jsonValue();

// The costliest way to look at the graph: a table sorted by a live figure, and a panel with charts.
await button(page, "Busy").click();
await search("operator-2500");
console.log(JSON.stringify(mode === "heap" ? await heap() : await speed()));
assert.deepEqual(page.log.errors, []);
await browser.close();

/** Runs in the page. An update is all the script from one frame's arrival to the next one's. */
function instrument() {
  const timing = (globalThis.timing = { painted: 0, updates: [], frames: 0 });
  const timed = (work) => (argument) => {
    if (argument?.data instanceof ArrayBuffer) {
      timing.frames += 1;
      timing.updates = [...timing.updates.slice(-99), 0];
    }
    const began = performance.now();
    work(argument);
    if (timing.updates.length)
      timing.updates[timing.updates.length - 1] += performance.now() - began;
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
  const observer = new MutationObserver(() => {
    observer.disconnect();
    nextFrame(() => (timing.painted = performance.now()));
  });
  observer.observe(document, { subtree: true, attributeFilter: ["data-drawn"] });
}

async function search(name) {
  await page.getByRole("combobox").fill(name);
  await page.keyboard.press("Enter");
  await page.locator(`.card[data-id="${name}"]`).waitFor();
}

async function updates() {
  await page.mouse.move(0, 0);
  const from = await page.evaluate(() => globalThis.timing.frames);
  const enough = (frames) => globalThis.timing.frames >= frames;
  await page.waitForFunction(enough, from + UPDATES + 3, { polling: 250 });
  const times = await page.evaluate(
    (count) => globalThis.timing.updates.slice(-count - 1, -1),
    UPDATES,
  );
  times.sort((a, b) => a - b);
  const at = (share) => Number(times[Math.ceil(share * UPDATES) - 1].toFixed(1));
  return { medianMs: at(0.5), p95Ms: at(0.95) };
}

async function speed() {
  const near = await updates();
  await button(page, "Fit the graph").click();
  const fitted = await updates();
  // The peer: what a page that was sent the whole status would spend before it drew anything.
  const parseStatusMs = await page.evaluate(async () => {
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
  const session = await page.context().newCDPSession(page);
  const [bytes, nodes] = [[], []];
  const began = Date.now();
  for (let round = 1; round <= 2 * HEAP_MINUTES; round += 1) {
    await search(`operator-${round * 211}`);
    await button(page, "Fit the graph").click();
    await page.waitForTimeout(5000);
    await search("operator-2500");
    await page.waitForTimeout(Math.max(0, began + round * 30_000 - Date.now()));
    await session.send("HeapProfiler.collectGarbage");
    const { usedSize, backingStorageSize = 0 } = await session.send("Runtime.getHeapUsage");
    bytes.push(usedSize + backingStorageSize);
    nodes.push((await session.send("Memory.getDOMCounters")).nodes);
  }
  const growth = (values) => Math.min(...values.slice(-4)) / Math.min(...values.slice(2, 6));
  return {
    frames: await page.evaluate(() => globalThis.timing.frames),
    megabytes: bytes.map((size) => (size / 1e6).toFixed(2)).join(" "),
    growth: growth(bytes),
    nodeGrowth: growth(nodes),
  };
}
