// Finding runs, and what must not be lost by a slip or shown when it is not so.

import assert from "node:assert/strict";
import { test } from "node:test";

import { recordedFile, serveRecorded } from "./support/recorded.js";
import {
  assertAccessible,
  becomes,
  button,
  card,
  counts,
  endless,
  eventually,
  open,
  sees,
  serve,
  simulate,
} from "./support/suite.js";

const rows = (page) => page.locator("tr[data-run]");
const idOf = (address) => address.split("#run=")[1];

test("runs are found as you type, by date and by pin, and the list keeps up", async (t) => {
  const server = await serveRecorded("hash-join", "sort-even");
  const page = await open(t, server.url, { timezoneId: "UTC" });
  await button(page, "Runs").click();
  await counts(rows(page), 2);
  const search = page.getByLabel("Part of a name, or an id");
  await search.pressSequentially("JOI");
  await sees(page.locator(".run-list tbody"), /^bigjoin(?!.*sort)/s);
  await search.fill(idOf(server.addresses["sort-even"]).slice(0, 6));
  await sees(page.locator(".run-list tbody"), /^sort(?!.*bigjoin)/s);
  await rows(page).getByTitle("Pin").click();
  await search.fill("");
  await counts(rows(page), 2);
  await button(page, "Pinned").click();
  await counts(rows(page), 1);
  await button(page, "Pinned").click();
  await page.getByLabel("To", { exact: true }).fill("2026-12-28");
  await counts(rows(page), 0);
  await page.getByLabel("To", { exact: true }).fill("2026-12-29");
  await counts(rows(page), 2);
  await page.getByLabel("To", { exact: true }).fill("");

  await page.getByLabel("Import a run").setInputFiles(recordedFile("bfs-crowded"));
  await sees(page.locator("dialog [role=status]"), /^Imported run \w+ of dd_bfs\.$/);
  const engine = await simulate(endless("skew"), { store: server.store });
  await counts(rows(page), 4);
  await Promise.all([engine.kill(), server.kill()]);
});

test("a newer run is of the same workflow, and another live run is announced", async (t) => {
  const server = await serveRecorded("bfs-crowded", "hash-join");
  const page = await open(t, server.addresses["bfs-crowded"]);
  const engine = await simulate(endless("skew"), { store: server.store });
  await sees(page.locator(".other-runs"), "Also live: skew");
  await counts(page.locator("[data-notice=newer]"), 0);
  await button(page, "Also live: skew").click();
  await sees(page.locator("h1"), "skew");

  const { run } = await engine.finish();
  await engine.kill();
  const next = await simulate(endless("skew"), { store: server.store });
  await sees(page.locator("[data-notice=newer]"), /newer run of this workflow/);
  await button(page, "Show it").click();
  await sees(page.locator(".run-state b"), "Running");
  assert.ok(!page.url().includes(run.id));
  await Promise.all([next.kill(), server.kill()]);
});

test("a double click deletes nothing, and a baseline is named, kept and warned of", async (t) => {
  const server = await serveRecorded("hash-join", "sort-even");
  const baseline = idOf(server.addresses["hash-join"]);
  const stored = async () => (await server.get("api/settings")).settings.baseline;
  const page = await open(t, server.addresses["sort-even"]);
  const row = page.locator(`tr[data-run="${baseline}"]`);
  await button(page, "Runs").click();
  await button(row, "Baseline").click();
  await sees(
    page.locator("[data-notice=comparison]"),
    new RegExp(`^The baseline is run ${baseline} of bigjoin, from Dec`),
  );
  await becomes(stored, baseline);
  await button(page, "Stop comparing").click();
  await counts(page.locator("[data-notice=comparison]"), 0);
  const other = await open(t, server.addresses["sort-even"]);
  await counts(other.locator("[data-notice=comparison]"), 1);

  await button(other, "Runs").click();
  await button(other.locator(`tr[data-run="${baseline}"]`), "Delete").dblclick({ delay: 100 });
  await sees(other.locator(".question"), /It is a baseline/);
  await assertAccessible(other);
  await button(other, "Keep it").click();
  assert.equal((await server.get("api/runs")).runs.length, 2);
  assert.equal(await stored(), baseline);
  await server.kill();
});

test("two tabs keep each other's settings", async (t) => {
  const server = await serveRecorded("hash-join");
  const tabs = [await open(t, server.url), await open(t, server.url)];
  for (const tab of tabs) await button(tab, "Layers").click();
  const layers = async () => (await server.get("api/settings")).settings.layers;
  const before = await layers();
  await tabs[0].getByRole("switch", { name: "Heat map" }).click();
  await eventually(async () => !(await layers()).includes("heat"));
  await tabs[1].getByRole("switch", { name: "Workers" }).click();
  await becomes(
    layers,
    before.filter((layer) => !["heat", "workers"].includes(layer)),
  );
  await becomes(() => tabs[1].getByRole("switch", { name: "Heat map" }).isChecked(), false);
  await server.kill();
});

test("a frozen process is shown as silent, on its own page and on the store's", async (t) => {
  const engine = await simulate(endless("slow-middle"));
  const server = await serve({ store: engine.store });
  const pages = [await open(t, engine.url), await open(t, server.url)];
  const allSee = (text) =>
    Promise.all(pages.map((page) => sees(page.locator(".run-state b"), text)));
  await allSee("Running");
  engine.signal("SIGSTOP");
  await allSee("Silent");
  await sees(pages[0].locator(".caption"), "Last known status");
  engine.signal("SIGCONT");
  await allSee("Running");
  await Promise.all([engine.kill(), server.kill()]);
});

test("Apply is not offered where the engine would refuse", async (t) => {
  const engine = await simulate(endless("skew"));
  const page = await open(t, engine.url);
  await card(page, "read").click();
  await counts(button(page.locator(".forecast"), "Apply"), 1);
  await card(page, "score").click();
  await sees(page.locator(".forecast"), /for score/);
  await counts(button(page.locator(".forecast"), "Apply"), 0);
  await engine.kill();
});

test("a link without its token asks for it, and then shows what was linked", async (t) => {
  const engine = await simulate(endless("slow-middle"), { token: "a-token+for/this" });
  const page = await open(t, `${engine.url}#operator=parse`);
  await assertAccessible(page);
  await page.getByLabel("Token").fill("another");
  await page.keyboard.press("Enter");
  await sees(page.getByRole("alert"), "That token is wrong.");
  await page.getByLabel("Token").fill("a-token+for/this");
  await page.keyboard.press("Enter");
  await sees(page.locator("#panel h2"), "parse");
  assert.doesNotMatch(page.url(), /token/);
  await engine.kill();
});
