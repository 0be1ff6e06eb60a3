// What time was made of, refused sends, and a failure, as an engine reports them to the collector.

import { test } from "node:test";

import { assertAccessible, button, card, counts, open, sees, serve } from "./support/suite.js";

/** Runs in the tab. `listen` drops three sends in four, and `parse` waits for `store` and a lock. */
function report() {
  const topology = {
    operators: ["listen", "parse", "store"].map((id) => ({ id })),
    workers: [0, 1, 2].map((operator) => ({ operator })),
    links: [0, 1].map((source) => ({ source, target: source + 1 })),
    channels: [0, 1].map((link) => ({ link })),
  };
  const socket = new WebSocket(`ws://${location.host}/ingest`);
  socket.onopen = () => {
    const began = performance.now();
    let sequence = 0;
    socket.send(JSON.stringify({ hello: { run: { id: "only", name: "feed" } }, topology }));
    const timer = setInterval(() => {
      const seconds = (performance.now() - began) / 1000;
      const [count, time] = [1, 1e9].map((unit) => (rate) => Math.round(rate * seconds * unit));
      const failed = Boolean(globalThis.failure);
      const worker = (times) => ({ state: "STATE_RUNNING", starts: 1, times });
      const passed = { sentMessages: count(100), takenMessages: count(100) };
      const records = { sentRecords: count(100), takenRecords: count(100) };
      const sample = {
        sequence: ++sequence,
        elapsedNanos: time(1),
        state: failed ? "STATE_FAILED" : "STATE_RUNNING",
        error: globalThis.failure,
        operators: [
          {},
          {
            waitedFor: [
              { operator: 2, nanos: time(0.3) },
              { operator: 1, nanos: time(0.2) },
            ],
            threadTimes: { computingNanos: time(0.25), diskNanos: time(0.1) },
            threadIds: [4711],
          },
          { failures: Number(failed) },
        ],
        workers: [
          worker({ dataNanos: time(0.1), starvedOutsideNanos: time(0.9) }),
          worker({ dataNanos: time(0.4), awaitingNanos: time(0.6) }),
          {
            ...worker({ dataNanos: time(0.3), starvedAnyNanos: time(0.7) }),
            ...(failed && { state: "STATE_FAILED" }),
          },
        ],
        channels: [8, 0].map((queued) => ({ ...passed, ...records, maximum: 8, queued })),
        refusals: [{ channel: 0, refused: count(600), dropped: count(300) }],
      };
      socket.send(JSON.stringify({ sample }));
      if (failed) clearInterval(timer);
    }, 250);
  };
}

async function openRun(t) {
  const collector = await serve();
  t.after(() => collector.kill());
  const page = await open(t, collector.url);
  await page.evaluate(report);
  await counts(page.locator(".card"), 3);
  return page;
}

test("an operator's panel says what its busy time is made of, and whom it waits for", async (t) => {
  const page = await openRun(t);
  const section = (title) => page.locator("#panel section", { hasText: title });
  await card(page, "parse").click();
  await sees(section("Busy with").locator("dl"), /^Computing\s+25%\s+Disk\s+10%\s+Unknown\s+5%$/);
  const waits = section("Workers wait for").locator("dl");
  await sees(waits, /^store\s+30%\s+Each other\s+20%\s+Something unseen\s+10%$/);
  await sees(section("Work and waits"), /Thread ids\s+4711/);
  await sees(page.locator(".command"), "perf record -g -t 4711 -- sleep 10");
  await assertAccessible(page);

  await button(waits, "store").click();
  await sees(page.locator("#panel h2"), "store");
  await counts(section(/Busy with|Workers wait for/), 0);
});

test("dropped sends label their link, and its panel has them apart from refusals", async (t) => {
  const page = await openRun(t);
  const label = page.locator(".link-label", { hasText: "dropping" });
  await label.hover();
  await sees(page.locator("#tooltip"), /Dropped\s+(299|300|301)\/s/);
  await label.click();
  const sends = page.locator("#panel section", { hasText: "Sends that found no room" });
  await sees(sends, /Refused\s+(599|600|601)\/s.*Dropped\s+(299|300|301)\/s/s);
});

test("a failed run leads with its failure, and marks the operator", async (t) => {
  const page = await openRun(t);
  await page.evaluate(() => (globalThis.failure = "the disk is full"));
  await sees(page.locator(".verdict[data-tone=danger]"), /store.*the disk is full/s);
  await sees(page.locator(".tag"), "Failed");
  await counts(page.locator(".ghost"), 0);
});
