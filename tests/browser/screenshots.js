// Takes the pictures of the page, in both themes, from real runs.
//
//   node tests/browser/screenshots.js FOLDER [NAME…]
//
// SIZE=390x844 sets the size of the window.

import { join } from "node:path";

import { launch } from "./support/chromium.js";
import { scenario, simulate, simulateFile } from "./support/engine.js";
import { longDeadlock, longNames, nestedNames, serveRecorded } from "./support/recorded.js";
import { button, card, visit } from "./support/visit.js";

const [target, ...only] = process.argv.slice(2);
const [width, height] = (process.env.SIZE ?? "1440x860").split("x").map(Number);
const browser = await launch();

async function settled(engine, kind, seconds = 6) {
  await engine.until(({ verdict, run }) => verdict.kind === kind && run.elapsedSeconds > seconds);
  return engine;
}

function enrichment(filter, scoreCost) {
  const operators = [
    { id: "orders", kind: "scan", cost: "2ms" },
    { id: "parse", cost: filter === "validate" ? "2ms" : "3ms", workers: 2 },
    { id: filter, cost: "1ms" },
    { id: "score", cost: scoreCost, workers: filter === "validate" ? 1 : 2 },
    { id: "write", kind: "sink", cost: "1ms" },
  ];
  const pairs = [
    ["orders", "parse"],
    ["parse", filter],
    ["parse", "score"],
    [filter, "write"],
    ["score", "write"],
  ];
  const links = pairs.map(([from, to]) => ({ from, to, port: from === "score" ? 1 : 0 }));
  return scenario("orders", operators, links);
}

/** Each starts its runs, and gives the one to show and what to do on the page. */
const PICTURES = {
  orders: async () => [await settled(await simulate(enrichment("validate", "12ms")), "bottleneck")],
  "slow-middle": async () => [await settled(await simulateFile("slow-middle"), "bottleneck")],
  skew: async () => [
    await settled(await simulateFile("skew"), "skew"),
    (page) => card(page, "score").locator(".face").click(),
  ],
  deadlock: async () => [await settled(await simulateFile("deadlock"), "deadlock")],
  async comparison() {
    const before = await settled(await simulate(enrichment("validate", "12ms")), "bottleneck", 4);
    const { run } = await before.finish();
    await before.kill();
    const after = await simulate(enrichment("audit", "7ms"), { store: before.store });
    await after.until((status) => status.run.id !== run.id && status.run.elapsedSeconds > 4);
    await after.finish();
    return [after, (page) => page.goto(`${after.url}#baseline=${run.id}&table=hidden`)];
  },
  thousands: async () => [await serveRecorded("thousands")],
  query: async () => [await serveRecorded("hash-join")],
  bfs: async () => [await serveRecorded("bfs-crowded")],
  "bfs-long-calls": async () => [await serveRecorded("bfs-long-calls")],
  sort: async () => [await serveRecorded("sort-even")],
  "nested-names": async () => [await settled(await simulate(nestedNames()), "bottleneck")],
  "long-names": async () => [await settled(await simulate(longNames()), "bottleneck")],
  "long-deadlock": async () => [await settled(await simulate(longDeadlock()), "deadlock")],
  runs: async () => [
    await serveRecorded("bfs-crowded", "hash-join", "sort-even"),
    (page) => button(page, "Runs").click(),
  ],
};

for (const [name, prepare] of Object.entries(PICTURES)) {
  if (only.length && !only.includes(name)) continue;
  const [engine, act] = await prepare();
  const page = await visit(browser, engine.url, {
    viewport: { width, height },
    deviceScaleFactor: 1.5,
  });
  await page.locator("#stage[data-drawn]").waitFor();
  await act?.(page);
  await page.mouse.move(0, 0);
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    await page.waitForTimeout(1500);
    await page.screenshot({ path: join(target, `${name}-${colorScheme}.png`) });
  }
  for (const error of page.log.errors) console.error(error);
  await page.context().close();
  await engine.kill();
}
await browser.close();
