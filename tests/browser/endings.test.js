// How a run or a connection ends, and what the page shows then.

import assert from "node:assert/strict";
import { test } from "node:test";

import { proxy } from "./support/proxy.js";
import {
  becomes,
  button,
  card,
  counts,
  endless,
  open,
  places,
  reload,
  sees,
  serve,
  simulate,
} from "./support/suite.js";

const pressure = (page) => page.locator(".link.pressed, .link-label");
const runState = (page) => page.locator(".run-state b");

async function underPressure(t, url) {
  const page = await open(t, url);
  await page.locator(".link-label.strong").first().waitFor();
  return page;
}

test("pressure clears when a run completes, and is offered as a marked summary", async (t) => {
  const engine = await simulate(endless("slow-middle"));
  const page = await underPressure(t, engine.url);
  await engine.finish();
  await sees(runState(page), "Completed");
  await counts(pressure(page), 0);
  await counts(page.locator(".card .badge[data-state=completed]"), 4);

  await button(page, "Whole-run pressure").click();
  await sees(page.locator(".caption"), /^Summary: .* whole run/);
  await sees(page.locator('.link-label[data-link="1"]'), /^\d+% of run$/);

  await card(page, "score").click();
  await page.locator("#panel .chart").first().waitFor();
  const picture = async () => [
    await places(page),
    await page.locator("#world").innerText(),
    await page.locator("#verdict").innerText(),
  ];
  const before = await picture();
  await reload(page);
  await becomes(picture, before);
  await sees(page.locator("#panel h2"), "score");
  await engine.kill();
});

test("pressure clears when a run is killed", async (t) => {
  const engine = await simulate(endless("deadlock"));
  const page = await underPressure(t, engine.url);
  await sees(page.locator("#panel"), /The cycle.*waits for room at/s);
  await counts(page.locator(".card[data-tone=danger]"), 4);
  await engine.finish();
  await sees(runState(page), "Killed");
  await counts(pressure(page), 0);
  await engine.kill();
});

test("pressure clears when a run fails, and the cause is shown", async (t) => {
  const slowed = '"20ms"\nchange = [{ at = "3s"';
  const engine = await simulate(endless("crash").replace('"2ms"\nchange = [{ at = "1s"', slowed));
  const page = await open(t, engine.url);
  await sees(runState(page), "Failed");
  await counts(pressure(page), 0);
  await counts(card(page, "parse").locator(".badge[data-state=failed]"), 1);
  await sees(page.locator("[data-notice=error]"), /The run failed: ./);
  // A loaded machine may open the page only after the end. The replay shows what was cleared.
  await page.getByRole("slider", { name: "Time" }).fill("700");
  await page.locator(".link-label.strong").waitFor();
  await button(page, "Whole run").click();
  await counts(pressure(page), 0);
  await engine.kill();
});

test("under a path prefix, a lost connection is shown, clears pressure and mends itself", async (t) => {
  const engine = await simulate(endless("slow-middle"));
  const line = await proxy(t, engine, "/deep/status");
  const page = await underPressure(t, line.url);
  await card(page, "score").click();
  await page.locator(".forecast").waitFor();
  line.cut();
  await sees(page.locator("[data-notice=lost]"), /connection is lost/);
  await counts(pressure(page), 0);
  await counts(button(page, "Apply"), 0);
  await counts(page.locator(".card"), 4);

  line.mend();
  await page.locator(".link-label.strong").first().waitFor();
  await counts(page.locator(".notice"), 0);
  await sees(page.locator("#panel h2"), "score");
  assert.deepEqual(line.outside, []);

  await engine.kill();
  const later = await serve({ store: engine.store, port: engine.port });
  await sees(runState(page), "Interrupted");
  await counts(pressure(page), 0);
  await later.kill();
});

test("with no run, or no such run, the page says what to do", async (t) => {
  const server = await serve();
  const page = await open(t, server.url);
  await sees(page.locator("#empty"), /No run yet.*flowgauge demo/s);
  const engine = await simulate(endless("skew"), { store: server.store });
  await sees(page.locator(".tag"), "Skew");

  await page.goto(`${server.url}#run=nothing&camera=a_b&at=never&sort=nonsense`);
  await sees(page.locator("#empty"), /cannot be shown.*nothing/s);
  await button(page, "Show the newest run").click();
  await sees(page.locator("h1"), "skew");
  await Promise.all([engine.kill(), server.kill()]);
});
