// What each kind of verdict, hint and suggestion looks like.

import assert from "node:assert/strict";
import { test } from "node:test";

import {
  becomes,
  button,
  card,
  counts,
  demo,
  endless,
  open,
  scenario,
  sees,
  simulate,
} from "./support/suite.js";

test("the address that demo prints shows the server's own verdict", async (t) => {
  const engine = await demo("docs");
  const page = await open(t, engine.url);
  await counts(page.locator(".card"), 4);
  await engine.until(({ verdict, run }) => verdict.kind !== "none" && run.elapsedSeconds > 1);
  const { verdict } = await engine.finish();
  const sentence = () => page.locator(".verdict-text").textContent();
  await becomes(async () => (await sentence()).endsWith(verdict.text), true);
  await card(page, "compress").click();
  await sees(page.locator("#panel .location"), /\.rs:\d+$/);
  await engine.kill();
});

test("skew shows the busiest worker, which the mean hides", async (t) => {
  const engine = await simulate(endless("skew"));
  const page = await open(t, engine.url);
  await sees(page.locator(".tag"), "Skew");
  await sees(card(page, "score"), /\b[2-5]\d%\s+busy.*busiest (9\d|100)%/s);
  await page.locator(".verdict").click();
  await sees(page.locator("#panel"), /#0\s+(9\d|100)% busy\s+#1\s+[12]\d% busy.*Uneven load/s);
  await engine.kill();
});

test("a verdict about a link leads to that link", async (t) => {
  const engine = await simulate(endless("long-wire"));
  const page = await open(t, engine.url);
  await sees(page.locator(".tag"), "Link-bound");
  await sees(page.locator(".phases"), /Link-bound: read → write/);
  await page.locator(".verdict").click();
  await sees(page.locator("#panel"), /^read → write.*A buffer is too small/s);
  await engine.kill();
});

test("operators that must grow together are one change, to dismiss or to apply", async (t) => {
  const engine = await simulate(
    scenario("tie", [
      { id: "read", cost: "2ms" },
      { id: "clean", cost: "25ms" },
      { id: "score", cost: "25ms" },
    ]),
  );
  await engine.until(({ suggestions, run }) => suggestions.length === 1 && run.elapsedSeconds > 3);
  await engine.finish();
  const page = await open(t, engine.url);
  const ghosts = page.locator(".ghost", { hasText: /× together/ });
  await counts(ghosts, 2);
  await counts(page.locator("#panel .suggestion"), 1);
  await button(ghosts.first(), "Dismiss this suggestion").click();
  await counts(page.locator(".ghost, #panel .suggestion"), 0);
  await button(page, "Layers").click();
  await page.getByRole("button", { name: /^Restore/ }).click();
  await button(ghosts.last(), "Apply").click();
  await counts(page.locator(".card .count"), 2);
  await engine.kill();
});

test("a suggestion that the engine refuses says why, and hints of one rule fold", async (t) => {
  const engine = await simulate(
    scenario("late", [
      { id: "read", cost: "1ms", kind: "scan" },
      { id: "enrich", cost: "6ms" },
      { id: "keep", cost: "1ms", kind: "filter", yield: 0.02 },
      { id: "write", cost: "1ms" },
    ]),
  );
  const page = await open(t, engine.url);
  const ghost = page.locator(".ghost", { hasText: "Filter here" });
  await button(page.locator(".ghost", { hasText: "workers" }), "Apply").waitFor();
  await ghost.waitFor();
  await counts(button(ghost, "Apply"), 0);
  // An engine need not say beforehand what it would refuse.
  await page.route("**/api/apply*", (route) =>
    route.request().method() === "GET"
      ? route.fulfill({ json: { available: true } })
      : route.fallback(),
  );
  await page.reload();
  const idle = page.locator("[data-rule=IDLE_HEAVY]");
  await sees(idle, /^Mostly waiting.*\d more like this$/s);
  await idle.locator("summary").click();
  await button(idle, "write").click();
  await sees(page.locator("#panel h2"), "write");

  await button(ghost, "Apply").click();
  await sees(page.locator("[data-notice=problem]"), /not applied: .*only change worker counts/);
  assert.equal((await engine.get("api/runs")).runs.length, 1);
  await engine.kill();
});
