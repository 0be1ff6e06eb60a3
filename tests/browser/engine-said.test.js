// What only an engine can tell: who is held up by what, and its own gauges.

import assert from "node:assert/strict";
import { test } from "node:test";

import { assertAccessible, button, card, counts, open, sees, serve } from "./support/suite.js";

const topology = {
  operators: ["read", "window", "join", "write"].map((id) => ({ id })),
  links: [0, 1, 2].map((source) => ({ source, target: source + 1 })),
};

/** Runs in the tab, as an engine that reports `globalThis.said` to the collector. */
function report(topology) {
  const socket = new WebSocket(`ws://${location.host}/ingest`);
  const hello = {
    run: { id: "only", name: "frontier" },
    settings: JSON.stringify({ stallAfterSeconds: 1 }),
  };
  socket.onopen = () => {
    const began = performance.now();
    let sequence = 0;
    socket.send(JSON.stringify({ hello, topology }));
    const timer = setInterval(() => {
      const elapsedNanos = Math.round((performance.now() - began) * 1e6);
      const sample = { sequence: ++sequence, elapsedNanos, state: "STATE_RUNNING" };
      socket.send(JSON.stringify({ sample: { ...sample, ...globalThis.said } }));
      if (globalThis.said.state) clearInterval(timer);
    }, 250);
  };
}

/** Opens the page on a run whose samples hold `said`, until `say` changes that. */
async function openRun(t, said) {
  const collector = await serve();
  t.after(() => collector.kill());
  const page = await open(t, collector.url);
  const say = (fields) => page.evaluate((now) => Object.assign(globalThis.said, now), fields);
  await page.evaluate((first) => (globalThis.said = first), said);
  await page.evaluate(report, topology);
  await counts(page.locator(".card"), topology.operators.length);
  return { page, say };
}

const operators = (...gauges) =>
  topology.operators.map(({ id }) => ({ gauges: id === "join" ? gauges : [] }));

test("victims are marked apart from the cause, until the hold ends", async (t) => {
  const hold = { text: "window keeps the watermark", ageNanos: 9e9, stuck: true };
  const holds = [{ ...hold, cause: 1, victims: [2, 3] }];
  const { page, say } = await openRun(t, { operators: operators(), holds });
  await sees(page.locator(".verdict-text"), /watermark for 9 s.*waiting for it: join and write/s);
  await sees(page.locator(".tag", { hasNotText: "Held up" }), "Stalled");
  await counts(page.locator(".tag", { hasText: "Held up" }), 2);
  const tones = ["read", "window", "join"].map((id) => card(page, id).getAttribute("data-tone"));
  assert.deepEqual(await Promise.all(tones), [null, "danger", "none"]);
  await assertAccessible(page);

  const victims = page.locator("#panel section", { hasText: "Held up, and not the cause" });
  await sees(victims.locator("ul"), /^join\s+write$/);
  await button(victims, "write").click();
  await sees(page.locator("#panel h2"), "write");

  await say({ holds: [] });
  await counts(page.locator(".tag", { hasText: "Held up" }), 0);
});

test("an operator's gauges show as text, live and at the end, and unknown is a dash", async (t) => {
  const kept = (value) => ({ name: "<b>kept</b>", value, peak: 5000 });
  const unknown = { name: "spilled" };
  const { page, say } = await openRun(t, { operators: operators(kept(1200), unknown) });
  const gauges = page.locator("#panel section", { hasText: "The engine's gauges" });
  await card(page, "read").click();
  await sees(page.locator("#panel"), /^read.*Work and waits/is);
  await counts(gauges, 0);

  await card(page, "join").click();
  await sees(gauges, /Now\s+Peak\s+<b>kept<\/b>\s+1,200\s+5,000\s+spilled\s+–\s+–$/);
  await say({ operators: operators(kept(7), unknown) });
  await sees(gauges, /kept<\/b>\s+7\s+5,000/);
  await say({ state: "STATE_COMPLETED" });
  await sees(gauges, /At the end\s+Peak\s+<b>kept<\/b>\s+7\s+5,000/);
});
