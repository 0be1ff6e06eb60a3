// Each layer, with its legend and its switch.

import assert from "node:assert/strict";
import { test } from "node:test";

import { serveRecorded } from "./support/recorded.js";
import {
  becomes,
  button,
  card,
  counts,
  eventually,
  open,
  reload,
  scenario,
  sees,
  simulate,
  style,
} from "./support/suite.js";

// `sort` takes records and has yet to send one. `twin` does a tenth of the work of `score`.
const engine = await simulate(
  scenario("layers", [
    { id: "read", cost: "4ms" },
    { id: "twin", cost: "4ms" },
    { id: "score", cost: "40ms", workers: 2 },
    { id: "sort", cost: "1ms", yield: 0 },
    { id: "write", cost: "1ms" },
  ]),
);
await engine.until(({ suggestions, run }) => suggestions.length > 0 && run.elapsedSeconds > 3);

async function openLayers(t) {
  const page = await open(t, engine.url);
  await button(page, "Layers").click();
  return page;
}

/** Switches a layer off and on again, and checks that its marks go and come back. */
async function assertSwitches(page, name, marks) {
  const toggle = page.getByRole("switch", { name });
  await page.locator(".layer", { has: toggle }).locator(".legend-entry").first().waitFor();
  await marks.first().waitFor({ state: "attached" });
  await toggle.click();
  await counts(marks, 0);
  const saved = page.waitForResponse(
    (answer) => answer.request().postDataJSON()?.layers?.add?.length === 1,
  );
  await toggle.click();
  await marks.first().waitFor({ state: "attached" });
  await saved;
}

const tint = (page, id) => style(card(page, id).locator(".card-head"), "background-color");

test("status has a badge of its own, which heat does not recolour", async (t) => {
  const page = await openLayers(t);
  await counts(page.locator(".card .badge[data-state=running]"), 5);
  const look = (id) =>
    Promise.all(
      ["color", "background-color"].map((name) => style(card(page, id).locator(".badge"), name)),
    );
  assert.notEqual(await tint(page, "score"), await tint(page, "write"));
  assert.deepEqual(await look("score"), await look("write"));
  await assertSwitches(page, "Status", page.locator(".card .badge"));
});

test("heat has three views and a threshold, and unknown is not cold", async (t) => {
  const page = await openLayers(t);
  const hot = () => page.locator(".card:has(.hot) .name").allInnerTexts();
  await becomes(hot, ["score"]);
  await page.getByLabel("Hot threshold").fill("0.05");
  await eventually(async () => (await hot()).includes("twin"));
  await page.getByLabel("Hot threshold").fill("0.8");

  await button(page, "Throughput").click();
  await counts(card(page, "sort").locator(".card-head.unknown"), 1);
  assert.match(
    await style(card(page, "sort").locator(".card-head"), "background-image"),
    /gradient/,
  );
  assert.equal(await style(card(page, "read").locator(".card-head"), "background-image"), "none");
  await button(page, "I/O imbalance").click();
  await eventually(async () => (await hot()).includes("sort") && !(await hot()).includes("score"));
  await button(page, "Runtime").click();
  await assertSwitches(page, "Heat map", page.locator(".card .hot"));
});

test("nearly equal run times have nearly the same tint", async (t) => {
  // A recorded run, since a loaded machine can keep two live operators' times apart for good.
  const server = await serveRecorded("hash-join");
  const page = await open(t, server.addresses["hash-join"]);
  await counts(page.locator(".card"), 9);
  const lab = async (id) => (await tint(page, id)).match(/-?[\d.]+(e-?\d+)?/g).map(Number);
  const distance = async (...ids) => {
    const [one, other] = await Promise.all(ids.map(lab));
    return Math.hypot(...one.map((value, axis) => value - other[axis]));
  };
  // They worked for 164 and 150 ms, and the scan for 435 ms.
  const near = await distance("RepartitionExec.1", "RepartitionExec.2");
  const far = await distance("RepartitionExec.1", "DataSourceExec.1");
  assert.ok(near < far / 5, `${near} against ${far}`);
  await server.kill();
});

test("links under pressure are thicker, coloured and labelled", async (t) => {
  const page = await openLayers(t);
  const line = (link) => page.locator(`.link[data-link="${link}"] .line`);
  const width = async (link) => parseFloat(await style(line(link), "stroke-width"));
  await eventually(async () => (await width(1)) > 3 * (await width(3)));
  assert.notEqual(await style(line(1), "stroke"), await style(line(3), "stroke"));
  await counts(page.locator(".link-label"), 2);
  await sees(page.locator('.link-label[data-link="1"]'), /^\d+% blocked$/);
  await page.getByLabel("Label every link").click();
  await counts(page.locator(".link-label"), 4);
  await sees(page.locator('.link-label[data-link="3"]'), "0/s");
  await assertSwitches(page, "Flow control", page.locator(".link.pressed, .link-label"));
});

test("latency gives each queue's wait and each operator's time, also in the panel", async (t) => {
  const page = await openLayers(t);
  const times = page.locator(".card .record-time");
  await counts(times, 0);
  await sees(page.locator(".legs"), /In the queue before score: [\d.]+ m?s/);
  const toggle = page.getByRole("switch", { name: "Latency" });
  await toggle.click();
  await sees(card(page, "score").locator(".record-time"), /^[\d.]+ ms$/);
  await sees(page.locator('.link-label[data-link="1"]'), /^[\d.]+ m?s wait$/);
  const saved = page.waitForResponse((answer) => answer.request().postDataJSON()?.layers?.remove);
  await toggle.click();
  await counts(times, 0);
  await saved;
  await page.keyboard.press("Escape");
  await page.locator('.link-label[data-link="1"]').click();
  await page.getByRole("heading", { name: "Wait in the queue" }).waitFor();
  await page.getByRole("img", { name: "Median wait and 99% over time" }).waitFor();
});

test("each worker has a bar", async (t) => {
  const page = await openLayers(t);
  await counts(card(page, "score").locator(".worker-bars i"), 2);
  await becomes(() => style(card(page, "write").locator(".worker-bars i"), "--share"), "0%");
  await assertSwitches(page, "Workers", page.locator(".card .worker-bars"));
});

test("a suggestion is a ghost with its forecast, and stays dismissed", async (t) => {
  const page = await openLayers(t);
  const ghost = page.locator(".ghost", { hasText: "workers" });
  await sees(ghost, /^\d+ workers\s+[\d.]+× as fast/);
  await assertSwitches(page, "Suggestions", ghost);
  await page.keyboard.press("Escape");
  const saved = page.waitForResponse((answer) => answer.request().method() === "PUT");
  await button(ghost, "Dismiss this suggestion").click();
  await counts(ghost, 0);
  await saved;
  await reload(page);
  await counts(ghost, 0);
  await button(page, "Layers").click();
  await button(page, "Restore 1 dismissed").click();
  await counts(ghost, 1);
});
