// A running workflow: the verdict, the panel, the tables and the camera.

import assert from "node:assert/strict";
import { test } from "node:test";

import {
  becomes,
  button,
  card,
  counts,
  endless,
  eventually,
  open,
  places,
  reload,
  sees,
  simulate,
} from "./support/suite.js";

const engine = await simulate(endless("slow-middle"));
await engine.until(({ suggestions }) => suggestions.length > 0);

test("the verdict names the cause, and a click shows it", async (t) => {
  const page = await open(t, engine.url);
  await sees(page.locator(".verdict-text b"), /^score holds the flow back/);
  await sees(page.locator(".verdict mark"), "score");
  await sees(page.locator(".tag"), "Bottleneck");
  await counts(page.locator(".card[data-tone]"), 1);
  await page.locator(".verdict").click();
  await sees(page.locator("#panel h2"), "score");
  await counts(page.locator(".card.dim"), 3);
  await page.keyboard.press("Escape");
  await counts(page.locator(".card.dim"), 0);
  assert.doesNotMatch(await page.locator("html").innerText(), /profil/i);
});

test("the graph runs left to right and holds still, on one websocket", async (t) => {
  const page = await open(t, engine.url);
  await counts(page.locator(".card"), 4);
  const before = await places(page);
  assert.deepEqual(
    before.toSorted((a, b) => a[1] - b[1]).map(([id]) => id),
    ["read", "parse", "score", "write"],
  );
  const elapsed = async () =>
    parseFloat(await page.locator(".run-state > span:last-child").innerText());
  const began = await elapsed();
  await eventually(async () => (await elapsed()) !== began);
  assert.deepEqual(await places(page), before);
  assert.equal(page.log.sockets.length, 1);
  assert.deepEqual(
    page.log.requests.filter((url) => !url.startsWith(engine.url)),
    [],
  );
});

test("the graph pans, zooms, fits and is searched", async (t) => {
  const page = await open(t, engine.url);
  await counts(page.locator(".card"), 4);
  const fitted = await places(page);
  const [, x, y, width] = fitted[0];
  await page.mouse.move(x + 50, y + 20);
  await page.mouse.down();
  await page.mouse.move(x + 80, y + 60, { steps: 3 });
  await page.mouse.up();
  await becomes(async () => (await places(page))[0], ["read", x + 30, y + 40, width]);
  await counts(page.locator(".face[aria-pressed=true]"), 0);
  await page.mouse.wheel(0, -300);
  await eventually(async () => (await places(page))[0][3] > width * 1.2);
  await counts(card(page, "write"), 0);

  await page.keyboard.press("/");
  await page.keyboard.type("WRI");
  await sees(page.getByRole("option"), /write/);
  await page.keyboard.press("Enter");
  await sees(page.locator("#panel h2"), "write");
  await counts(card(page, "write"), 1);
  await button(page, "Fit the graph").click();
  await becomes(() => places(page), fitted);
});

test("an operator has a tooltip, and a panel whose slider asks the server", async (t) => {
  const page = await open(t, engine.url);
  await card(page, "parse").hover();
  await sees(page.getByRole("tooltip"), /parse.*Running.*Waiting for room downstream\s+\d+%/s);
  await card(page, "score").click();
  const panel = page.locator("#panel");
  await sees(panel, /scenario\.toml:\d+.*Time split.*Busy\s+working\s+(9\d|100)%/s);
  await sees(panel, /Too few workers.*In\s+[\d.]+\/s.*Steps/s);
  await counts(panel.locator(".chart"), 3);
  await panel.locator(".chart svg").first().hover();
  await sees(panel, /Over time\s+at [\d.]+ s\s+Busy \d+%.*In [\d.]+\/s/s);

  const answer = page.waitForResponse(/api\/forecast.*workers=2$/);
  await page.getByLabel("Workers", { exact: true }).fill("2");
  assert.equal((await (await answer).json()).change.workers.score, 2);
  await sees(panel.locator(".forecast"), /^(1\.[5-9]|2\.\d)×.*2 workers/s);
});

test("a source line leads to its operators", async (t) => {
  const page = await open(t, engine.url);
  await button(page, "Source line").click();
  await page.locator(".top-list button", { hasText: "scenario.toml:" }).first().click();
  await sees(page.getByRole("option"), "score");
  await counts(page.locator(".card.dim"), 3);
});

test("a link has a tooltip, and a panel with its credit and channels", async (t) => {
  const page = await open(t, engine.url);
  const label = page.locator('.link-label[data-link="1"]');
  await label.hover();
  await sees(page.getByRole("tooltip"), /parse → score.*Senders blocked\s+\d+%/s);
  await label.click();
  const panel = page.locator("#panel");
  await sees(panel, /parse → score.*Queued\s+\d.*In flight\s+\d.*Available\s+\d.*Maximum\s+8/s);
  await sees(panel, /Longest so far\s+[\d.]+ m?s.*Fullest channels.*#0 → #0\s+\d+%/s);
  await counts(panel.locator(".chart"), 3);
});

test("the tables sort, and work by keyboard like the graph", async (t) => {
  const page = await open(t, engine.url);
  const names = () => page.locator("#grid [role=gridcell]:first-child b").allInnerTexts();
  await button(page, "Self time").click();
  await becomes(async () => (await names())[0], "score");
  await button(page.locator("#grid"), "Operator").click();
  await becomes(names, ["parse", "read", "score", "write"]);
  await button(page.locator("#grid"), "Operator").click();
  await becomes(names, ["write", "score", "read", "parse"]);

  await page.locator("#grid").press("End");
  await sees(page.locator("#panel h2"), "parse");
  await card(page, "parse").locator(".face").press("ArrowRight");
  await sees(page.locator(".face:focus .name"), "score");
  await sees(page.locator("#grid [aria-selected=true] b"), "score");

  await page.locator(".tab", { hasText: "Links" }).press("Enter");
  await becomes(async () => (await names())[0], "score → write");
  await page.locator("#grid").press("Home");
  await sees(page.locator("#panel h2"), "score → write");
});

test("a reload in the middle of a run shows the same picture, settings and selection", async (t) => {
  const page = await open(t, engine.url);
  await button(page, "Layers").click();
  await button(page, "I/O imbalance").click();
  const saved = page.waitForResponse((answer) => answer.request().postData()?.includes("layers"));
  await page.getByRole("switch", { name: "Workers" }).click();
  await saved;
  await button(page, "Switch between light and dark").click();
  await button(page, "Zoom out").click();
  await button(page, "Blocked").click();
  await card(page, "parse").click();
  await sees(page.locator("#panel h2"), "parse");
  const before = await places(page);

  await reload(page);
  await becomes(() => places(page), before);
  await sees(page.locator("#panel h2"), "parse");
  await sees(page.locator("#legend [data-layer=heat] b"), "I/O imbalance");
  await sees(page.locator("[aria-sort=descending]"), "Blocked");
  await counts(page.locator(".worker-bars"), 0);
  assert.equal(await page.locator("html").getAttribute("data-theme"), "dark");
});
