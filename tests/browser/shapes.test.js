// Scopes, large graphs and hostile names, and the page's accessibility over all of them.

import assert from "node:assert/strict";
import { test } from "node:test";

import {
  assertAccessible,
  becomes,
  button,
  card,
  counts,
  eventually,
  open,
  places,
  reload,
  scenario,
  sees,
  simulate,
} from "./support/suite.js";

test("scopes open and close, in the graph and in the tree table", async (t) => {
  const engine = await simulate(
    scenario("nested", [
      { id: "read", cost: "1ms" },
      { id: "parse", cost: "2ms", scope: "clean" },
      { id: "keep", cost: "20ms", scope: "clean/deep", yield: 0.5 },
      { id: "write", cost: "1ms" },
    ]),
  );
  await engine.until(({ run, verdict }) => run.records > 20 && verdict.kind === "bottleneck");
  const report = await engine.finish();
  const page = await open(t, engine.url);
  const cards = async () => (await page.locator(".card .name").allInnerTexts()).sort();
  await becomes(cards, ["keep", "parse", "read", "write"]);
  await counts(page.locator("[role=treegrid] [aria-level='3']"), 1);

  await page.locator(".scope-title", { hasText: "clean" }).first().click();
  await becomes(cards, ["clean", "read", "write"]);
  await counts(page.locator(".card.closed[data-tone=work]"), 1);
  const row = page.locator("#grid [aria-expanded=false]");
  const scope = report.scopes.find(({ name }) => name === "clean");
  const cells = await row.getByRole("gridcell").allInnerTexts();
  assert.deepEqual(cells.slice(-4, -2), [String(scope.recordsIn), String(scope.recordsOut)]);
  const inclusive = parseFloat(cells.at(-1)) / (cells.at(-1).endsWith("ms") ? 1000 : 1);
  assert.ok(Math.abs(inclusive / scope.inclusiveSeconds - 1) < 0.01, cells.at(-1));
  await assertAccessible(page);

  const closed = await places(page);
  await reload(page);
  await becomes(() => places(page), closed);
  await row.click();
  await sees(page.locator("#panel"), /a scope of 2 operators.*Inclusive time/s);
  await page.locator("#grid").press("ArrowRight");
  await counts(card(page, "keep"), 1);

  await button(page, "Close all scopes").click();
  await counts(card(page, "keep"), 0);
  await page.locator(".verdict").click();
  await counts(card(page, "keep").locator("[aria-pressed=true]"), 1);
  await engine.kill();
});

test("a large graph is painted on a canvas, and only what is near has elements", async (t) => {
  const lanes = Array.from({ length: 15 }, (_, lane) => lane);
  const steps = Array.from({ length: 20 }, (_, step) => step);
  const operators = lanes.flatMap((lane) =>
    steps.map((step) => ({ id: `op-${lane}-${step}`, cost: "1s" })),
  );
  const links = lanes.flatMap((lane) =>
    steps.slice(1).map((step) => ({ from: `op-${lane}-${step - 1}`, to: `op-${lane}-${step}` })),
  );
  const engine = await simulate(scenario("large", operators, links));
  const page = await open(t, engine.url);
  await page.locator("#stage[data-drawn=far]").waitFor();
  /** How many pixels of the boxes have each colour. */
  const colors = () =>
    page.locator("#tiles").evaluate((canvas) => {
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      const pixels = {};
      for (const pixel of new Uint32Array(data.buffer)) {
        if (pixel >>> 24 === 255) pixels[pixel] = (pixels[pixel] ?? 0) + 1;
      }
      return Object.values(pixels).sort((a, b) => b - a);
    });
  await eventually(async () => (await colors()).length > 1);
  // A search dims all but one box, and nothing of the others' old colour may stay.
  await page.getByRole("combobox").fill("op-3-0");
  await eventually(async () => {
    const [dimmed, lit, ...others] = await colors();
    return dimmed === 299 * lit && others.length === 0;
  });
  await page.keyboard.press("Escape");
  assert.ok((await page.locator("#world *, #grid *").count()) < 1000);

  await page.locator("#grid").evaluate((grid) => grid.scrollTo(0, grid.scrollHeight));
  await page.locator("#grid b", { hasText: "op-14-19" }).click();
  await counts(card(page, "op-14-19"), 1);
  assert.ok((await page.locator(".card").count()) < 60);
  await page.locator("#minimap").click({ position: { x: 90, y: 40 } });
  await counts(card(page, "op-14-19"), 0);
  await engine.kill();
});

test("hostile names stay text everywhere, behind a token", async (t) => {
  const name = "<img src=x onerror=document.title='owned'>";
  const other = `"'></script><b>&amp; __proto__ #a=b&c`;
  const text = scenario(name, [
    { id: "constructor", cost: "1ms", scope: "<i>scope" },
    { id: name, cost: "20ms", kind: "<u>kind" },
    { id: other, cost: "1ms" },
  ]);
  const engine = await simulate(text, { token: "a-token-for-this-test" });
  const page = await open(t, `${engine.url}?token=a-token-for-this-test`);
  await sees(page.locator("h1"), name);
  assert.doesNotMatch(page.url(), /token/);
  await eventually(async () =>
    (await page.locator(".verdict-text b").innerText()).startsWith(name),
  );
  await card(page, name).hover();
  await sees(page.locator("#tooltip .title"), name);
  await card(page, name).click();
  await sees(page.locator("#panel"), /<u>kind.*× *\s*as fast/s);
  await card(page, other).click();
  await reload(page);
  await sees(page.locator("#panel h2"), other);
  await page.getByRole("combobox").fill("<img");
  await sees(page.locator("[role=option] b"), /^<img src=x onerror=/);
  assert.equal(await page.getByRole("option").getAttribute("title"), name);
  await button(page, "Runs").click();
  await sees(page.locator("tr[data-run] .text-button"), name);

  await counts(page.locator("img, u, script"), 2); // The logo, and the page's own script.
  assert.ok((await page.title()).startsWith(name));
  assert.ok(!page.log.requests.some((url) => url.endsWith("/x")));
  await engine.kill();
});

for (const colorScheme of ["light", "dark"]) {
  test(`axe finds nothing serious in the ${colorScheme} theme`, async (t) => {
    const engine = await simulate(
      scenario("contrast", [
        { id: "read", cost: "1ms" },
        { id: "parse", cost: "10ms" },
        { id: "score", cost: "40ms", workers: 2 },
      ]),
    );
    const page = await open(t, engine.url, { colorScheme });
    await page.locator(".ghost").waitFor();
    await button(page, "Layers").click();
    await assertAccessible(page);
    await page.locator(".verdict").click();
    await page.locator(".forecast").waitFor();
    await assertAccessible(page);
    await page.locator(".tab", { hasText: "Links" }).click();
    await page.locator("#grid").press("Home");
    await sees(page.locator("#panel"), /Fullest channels/);
    await assertAccessible(page);
    await engine.kill();
  });
}
