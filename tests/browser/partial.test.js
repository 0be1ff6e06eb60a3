// A program that is only partly instrumented: inferred links, slots and named waits.

import { test } from "node:test";

import { assertAccessible, card, counts, open, sees, serve } from "./support/suite.js";

/** Runs in the tab. `fetch` keeps its four slots nearly full, and `store` mostly waits for postgres. */
function report() {
  const topology = {
    operators: ["read", "fetch", "store"].map((id) => ({ id })),
    workers: [0, 1, 2].map((operator) => ({ operator })),
    links: [
      { source: 0, target: 1, inferred: true },
      { source: 1, target: 2, inferred: true, undirected: true },
    ],
  };
  const socket = new WebSocket(`ws://${location.host}/ingest`);
  socket.onopen = () => {
    const began = performance.now();
    let sequence = 0;
    socket.send(JSON.stringify({ hello: { run: { id: "only", name: "partial" } }, topology }));
    setInterval(() => {
      const seconds = (performance.now() - began) / 1000;
      const time = (share) => Math.round(share * seconds * 1e9);
      const worker = {
        state: "STATE_RUNNING",
        starts: 1,
        times: { dataNanos: time(0.08), awaitingNanos: time(0.92) },
      };
      const slots = {
        limit: 4,
        inUse: 4,
        heldNanos: time(3.9),
        finished: Math.round(100 * seconds),
      };
      const operators = [{}, { slots }, { namedWaits: [{ name: "postgres", nanos: time(0.92) }] }];
      const sample = {
        sequence: ++sequence,
        elapsedNanos: time(1),
        state: "STATE_RUNNING",
        operators,
        workers: [worker, worker, worker],
      };
      socket.send(JSON.stringify({ sample }));
    }, 250);
  };
}

test("inferred links, slots and named waits show as what they are", async (t) => {
  const collector = await serve();
  t.after(() => collector.kill());
  const page = await open(t, collector.url);
  await page.evaluate(report);
  await counts(page.locator(".link.inferred"), 2);
  await counts(page.locator(".link .head"), 1);
  await page.locator(".link-label", { hasText: "waits for" }).click();
  await sees(page.locator("#panel"), /^fetch waits for store \(inferred\)(?!.*(channel|Credit))/s);

  await sees(card(page, "fetch"), /3\.9 of 4 slots/);
  await card(page, "fetch").click();
  await page.getByLabel("Slots", { exact: true }).fill("6");
  await sees(page.locator(".forecast"), /With 6 at once for fetch/);
  await assertAccessible(page);
  await card(page, "store").click();
  await sees(page.locator("#panel"), /Workers wait for.*postgres\s+92%/s);
  await counts(page.locator(".command"), 0);
});
