// Takes the pictures of the page, in both themes, from real runs.
//
//   node tests/browser/screenshots.js FOLDER [NAME…]

import { join } from "node:path";

import { launch } from "./support/chromium.js";
import { scenario, simulate, simulateFile } from "./support/engine.js";
import { button, card, visit } from "./support/visit.js";

const [target, ...only] = process.argv.slice(2);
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

/** Twelve regions, each of four stages of five shards, with one slow shard among them. */
function regions() {
  const operators = [{ id: "ingest", cost: "20ms" }];
  const links = [];
  const stages = ["decode", "enrich", "rank", "store"];
  for (let region = 0; region < 12; region += 1) {
    const scope = `region ${region + 1}`;
    const name = (stage, shard) => `${stages[stage]} ${region + 1}.${shard + 1}`;
    const router = `route ${region + 1}`;
    operators.push({ id: router, scope, cost: "4ms" });
    const upstream = region < 4 ? "ingest" : `store ${region - 3}.3`;
    links.push({ from: upstream, to: router });
    for (let shard = 0; shard < 5; shard += 1) {
      for (let stage = 0; stage < stages.length; stage += 1) {
        const id = name(stage, shard);
        const cost = id === "rank 6.2" ? 60 : 2 + ((region * 5 + shard * 7 + stage * 11) % 6) ** 2;
        operators.push({ id, scope, cost: `${cost}ms` });
        links.push({ from: stage ? name(stage - 1, shard) : router, to: id });
      }
    }
  }
  return scenario("regions", operators, links);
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
  large: async () => [
    await settled(await simulate(regions()), "bottleneck", 12),
    async (page) => {
      await button(page, "Open all scopes").click();
      await button(page, "Hide the table").click();
    },
  ],
};

for (const [name, prepare] of Object.entries(PICTURES)) {
  if (only.length && !only.includes(name)) continue;
  const [engine, act] = await prepare();
  const page = await visit(browser, engine.url, {
    viewport: { width: 1440, height: 860 },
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
