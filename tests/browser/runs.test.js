// Several runs: the list, replay, comparison, downloads and Apply.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import {
  assertAccessible,
  becomes,
  button,
  card,
  counts,
  endless,
  eventually,
  folder,
  open,
  reload,
  scenario,
  sees,
  serve,
  simulate,
  style,
} from "./support/suite.js";

const store = folder();

/** Records a run until `enough` holds, and gives its report. */
async function record(text, enough) {
  const engine = await simulate(text, { store });
  await engine.until(enough);
  const report = await engine.finish();
  // The run is whole in the store once another process sees it ended.
  await eventually(
    async () =>
      (await server.get(`api/status?run=${report.run.id}`)).run?.state === report.run.state,
  );
  await engine.kill();
  return report;
}

const etl = (parse, score, last) =>
  scenario("etl", [
    { id: "read", cost: "5ms" },
    { id: "parse", cost: parse },
    { id: "score", cost: score, scope: "model" },
    { id: last, cost: "5ms" },
  ]);
const busy = ({ run, suggestions }) => run.records > 30 && suggestions.length > 0;

const server = await serve({ store });
const shifting = await record(
  endless("sudden-slowdown"),
  ({ run, verdict }) => run.elapsedSeconds > 4.5 && verdict.operators[0] === "score",
);
const before = await record(etl("20ms", "10ms", "write"), busy);
const after = await record(etl("5ms", "40ms", "publish"), busy);

const rowOf = (page, { run }) => page.locator(`tr[data-run="${run.id}"]`);

async function assertCompared(page) {
  await sees(card(page, "score").locator(".chip"), /^\d+% more time$/);
  await sees(card(page, "parse").locator(".chip"), /^\d+% less time$/);
  await sees(card(page, "publish").locator(".chip"), "new");
  await sees(card(page, "write"), /Only in the baseline\s+removed/);
  await counts(page.locator(".link.removed"), 1);
}

async function stopComparing(page) {
  await button(page, "Stop comparing").click();
  await counts(page.locator(".chip, .card.removed"), 0);
  await button(page, "Compare").click();
  await button(page, "Clear the workflow's baseline").click();
  await becomes(async () => (await server.get("api/settings")).settings.baseline, null);
}

test("the list of runs is one request, and opens a run", async (t) => {
  const page = await open(t, server.url);
  await sees(page.locator("h1"), "etl");
  await eventually(() => page.log.requests.some((url) => url.includes("api/apply")));
  await counts(button(page, "Apply"), 0);
  const asked = page.log.requests.length;
  await button(page, "Runs").click();
  await counts(page.locator("tr[data-run]"), 3);
  await sees(rowOf(page, after), /etl.*Completed.*\/s\s+Bottleneck\s+score/s);
  // The list refreshes itself with the same request.
  assert.deepEqual(
    new Set(page.log.requests.slice(asked).filter((url) => /api\/(runs|status)/.test(url))),
    new Set([`${server.url}api/runs?`]),
  );
  await assertAccessible(page);

  await rowOf(page, before).getByTitle("Pin").click();
  await becomes(
    async () => (await server.get("api/runs?pinned=true")).runs.map(({ id }) => id),
    [before.run.id],
  );
  await page.getByLabel("Part of a name, or an id").fill("slowdown");
  await counts(page.locator("tr[data-run]"), 1);
  await button(page, "sudden-slowdown").click();
  await sees(page.locator("h1"), "sudden-slowdown");
});

test("the time slider replays a run, with its phases marked", async (t) => {
  const page = await open(t, `${server.url}#run=${shifting.run.id}`);
  await sees(page.locator(".phases"), /Bottleneck: read.*Bottleneck: score/s);
  const { startSeconds, endSeconds } = shifting.phases.find(
    ({ operators }) => operators[0] === "read",
  );
  const place = ((startSeconds + endSeconds) / 2 / shifting.run.elapsedSeconds) * 1000;
  await page.getByRole("slider", { name: "Time" }).fill(place.toFixed(0));
  await sees(page.locator(".verdict-text b"), /^read/);
  await sees(page.locator(".caption"), /^Replay at/);
  await sees(page.locator(".run-state b"), "Replay");
  await reload(page);
  await sees(page.locator(".verdict-text b"), /^read/);
  await button(page, "Replay").click();
  await sees(page.locator(".run-state b"), "Completed");
  await sees(page.locator(".verdict-text b"), /^score/);
});

test("a replay's flames are those of its moment", async (t) => {
  // Early on, read is the slow one. Later it is score, long before score's total catches up.
  const text = scenario("turn", [
    { id: "read", cost: "20ms" },
    { id: "score", cost: "1ms" },
  ])
    .replace('"20ms"', '"20ms"\nchange = [{ at = "4s", cost = "1ms" }]')
    .replace(/(id = "score"\ncost = "1ms")/, '$1\nchange = [{ at = "4s", cost = "20ms" }]');
  const engine = await simulate(text);
  await engine.until(({ run }) => run.elapsedSeconds > 6.5);
  const { run } = await engine.finish();
  const page = await open(t, `${engine.url}#run=${run.id}&at=5.8`);
  const hot = () => page.locator(".card:has(.hot) .name").allInnerTexts();
  await becomes(hot, ["score"]);
  await engine.kill();
});

test("a baseline recolours the graph, shows what came and went, and is kept", async (t) => {
  const page = await open(t, server.url);
  const tint = () => style(card(page, "parse").locator(".card-head"), "background-color");
  const heat = await tint();
  await button(page, "Compare").click();
  await button(rowOf(page, before), "Baseline").click();
  await assertCompared(page);
  assert.notEqual(await tint(), heat);
  await reload(page);
  await assertCompared(page);
  await card(page, "score").click();
  await sees(
    page.locator("#panel"),
    /Against the baseline.*Per record read\s+[\d.]+ ms\s+[\d.]+ ms\s+\+/s,
  );
  await assertAccessible(page);
  await button(page, "Close all scopes").click();
  await sees(card(page, "model").locator(".chip"), "1 slower");
  await stopComparing(page);
  assert.equal(await tint(), heat);
});

test("a report that was downloaded serves as a baseline", async (t) => {
  const page = await open(t, `${server.url}#run=${before.run.id}`);
  const files = {};
  for (const format of ["Markdown", "HTML", "JSON"]) {
    await button(page, "Download").click();
    const download = page.waitForEvent("download");
    await page.getByRole("link", { name: format }).click();
    files[format] = await (await download).path();
  }
  assert.ok(readFileSync(files.Markdown, "utf8").includes(before.verdict.text.slice(0, 20)));
  assert.match(readFileSync(files.HTML, "utf8"), /<svg/);
  assert.equal(JSON.parse(readFileSync(files.JSON, "utf8")).run.id, before.run.id);

  await button(page, "Show it").click();
  await card(page, "publish").waitFor();
  await button(page, "Compare").click();
  await page.getByLabel("Upload a baseline").setInputFiles(files.Markdown);
  await sees(page.locator("dialog [role=alert]"), /report/);
  await page.getByLabel("Upload a baseline").setInputFiles(files.JSON);
  await assertCompared(page);
  await stopComparing(page);
});

test("a run is deleted once that is confirmed, and comes back by import", async (t) => {
  const page = await open(t, server.url);
  await button(page, "Runs").click();
  const row = rowOf(page, shifting);
  const download = page.waitForEvent("download");
  await row.getByTitle("Download the run file").click();
  const file = await (await download).path();
  await button(row, "Delete").click();
  await button(page, "Delete for good").click();
  await counts(row, 0);
  assert.equal((await server.get("api/runs")).runs.length, 2);
  await page.getByLabel("Import a run").setInputFiles(file);
  await counts(row, 1);
});

test("Apply starts a run with those workers, compared with the old one", async (t) => {
  const engine = await simulate(endless("slow-middle"));
  const old = await engine.until(({ suggestions }) => suggestions.length > 0);
  const page = await open(t, engine.url);
  const sent = page.waitForRequest((request) => request.method() === "POST");
  await button(page.locator(".ghost"), "Apply").click();
  const { operator, workers } = (await sent).postDataJSON();
  assert.equal(operator, "score");
  await sees(card(page, "score").locator(".count"), `×1 → ×${workers}`);
  await sees(page.locator("#panel"), /Against the baseline.*Finished per second[^\n]*\+\d+%/s);
  await sees(card(page, "score").locator(".chip"), /^flow \+\d+%$/);
  assert.doesNotMatch(await page.locator("#panel").innerText(), /Duration/);
  assert.ok(page.log.requests.some((url) => url.includes(`baseline=${old.run.id}`)));
  assert.equal(page.log.sockets.length, 1);
  await engine.kill();
});
