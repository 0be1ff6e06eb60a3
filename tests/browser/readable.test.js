// Real graphs and long names, on a laptop's screen and on a phone's.

import assert from "node:assert/strict";
import { test } from "node:test";

import {
  longDeadlock,
  longName,
  longNames,
  nestedNames,
  serveRecorded,
} from "./support/recorded.js";
import {
  assertAccessible,
  becomes,
  button,
  card,
  counts,
  endless,
  eventually,
  open,
  reload,
  scenario,
  sees,
  simulate,
} from "./support/suite.js";

const LAPTOP = { viewport: { width: 1280, height: 720 } };
const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };

const server = await serveRecorded("hash-join", "thousands");

/** The texts of those elements of which nothing is cut off. */
function uncut(locator) {
  return locator.evaluateAll((elements) =>
    elements
      .filter(
        (it) => it.scrollWidth <= it.clientWidth + 1 && it.scrollHeight <= it.clientHeight + 3,
      )
      .map((it) => it.textContent),
  );
}

async function isOnScreen(page, locator) {
  const { x, y, width, height } = await locator.boundingBox();
  const screen = page.viewportSize();
  return x >= 0 && y >= 0 && x + width <= screen.width && y + height <= screen.height;
}

test("every card of a query can be told from the others, and its rate is of rows read", async (t) => {
  const page = await open(t, server.addresses["hash-join"], LAPTOP);
  await counts(page.locator(".card"), 9);
  const names = await uncut(page.locator(".card .name"));
  assert.equal(new Set(names).size, 9, names.join("\n"));
  assert.match(names.join(), /orders.*ship/);
  await sees(page.locator(".throughput"), /^3\.45M\s+records\/s read/);

  const rows = page.locator("#grid .cell-name b");
  assert.equal(new Set((await uncut(rows)).slice(0, 5)).size, 5);
  assert.ok(await isOnScreen(page, rows.nth(4)));
  await button(page, "Runs").click();
  await sees(page.locator("tr[aria-current=true]"), /3\.45M\/s read/);
});

test("long names keep the words that differ, and the whole name is a hover away", async (t) => {
  const engine = await simulate(longNames());
  const slow = longName("asia_pacific", 2);
  await engine.until(({ verdict }) => verdict.operators[0] === slow);
  const page = await open(t, engine.url, LAPTOP);
  await counts(page.locator(".card"), 8);
  assert.equal(new Set(await uncut(page.locator(".card .name"))).size, 8);
  await sees(page.locator(".verdict mark"), /^.{0,20}asia.*02$/);
  await sees(page.locator(`#grid b[title="${longName("europe_west", 1)}"]`), /europe.*01$/);
  await eventually(async () => {
    const [whole = ""] = await uncut(page.locator(".verdict-text.long"));
    return /A record takes/.test(whole) && !/\S{50}/.test(whole);
  });
  await card(page, slow).hover();
  await sees(page.locator("#tooltip .title"), slow);
  await page.getByRole("combobox").fill("step_02");
  await counts(page.getByRole("option"), 2);
  assert.equal(new Set(await uncut(page.locator("[role=option] b"))).size, 2);
  await engine.kill();
});

test("in nested scopes, cards differ, and the table is in order and opens on the cause", async (t) => {
  const engine = await simulate(nestedNames());
  await engine.until(({ verdict }) => verdict.operators[0] === "score_orders");
  await engine.finish();
  const page = await open(t, engine.url, LAPTOP);
  const names = ["read", "score_users", "score_orders", "write"];
  await becomes(async () => (await uncut(page.locator(".card .name"))).sort(), names.toSorted());
  const rows = page.locator("#grid .cell-name b");
  await becomes(() => rows.allInnerTexts(), ["read", "etl", "enrich", "model", ...names.slice(1)]);
  await eventually(() => isOnScreen(page, rows.getByText("score_orders")));
  await engine.kill();
});

test("on a phone the caption can be read, and nothing covers the cause", async (t) => {
  const page = await open(t, server.addresses["hash-join"], PHONE);
  await becomes(() => uncut(page.locator(".caption")), ["Means over the whole run"]);
  await card(page, "DataSourceExec.2").waitFor();
  assert.equal(await page.locator("#minimap").isVisible(), false);
});

test("thousands of operators open on the cause, and on where the time goes", async (t) => {
  const page = await open(t, server.addresses.thousands, LAPTOP);
  const cause = page.locator(".card[data-tone=work]:not(.closed) .name");
  await sees(cause, /^Distinct \(0\.154\.\d+\)$/);
  const name = await cause.innerText();
  await sees(page.locator(".verdict mark"), name);
  await sees(page.locator(".top-list button").first(), name);
  assert.ok(await isOnScreen(page, page.locator("#panel h3", { hasText: "Hints" })));
  await reload(page);
  await sees(cause, name);

  await button(page, "Kind").click();
  await sees(page.locator(".top-list li").first(), /× \d+\s+\d+%/);
  const bar = (text) => page.locator(".icicle-bar", { hasText: text }).first();
  const width = async (text) => (await bar(text).boundingBox()).width;
  const { scopes, operators } = await server.get(
    `api/status?${server.addresses.thousands.split("#")[1]}`,
  );
  const total = operators.reduce((sum, { busySeconds }) => sum + busySeconds, 0);
  const share = scopes.find((scope) => scope.name === "Iterative").inclusiveSeconds / total;
  assert.ok(Math.abs((await width("Iterative")) / (await width("All work")) - share) < 0.005);
  await assertAccessible(page);
  await bar(name).click();
  await sees(page.locator("#panel h2"), name);
});

test("parts that only wait for input are one line, and have no tags", async (t) => {
  const idle = [1, 2, 3, 4].flatMap((part) => [
    { id: `tick${part}`, rate: 20 },
    { id: `log${part}` },
  ]);
  const operators = [{ id: "read", cost: "1ms" }, { id: "score", cost: "20ms" }, ...idle];
  const links = [0, 2, 4, 6, 8].map((at) => ({ from: operators[at].id, to: operators[at + 1].id }));
  const engine = await simulate(scenario("parts", operators, links));
  const page = await open(t, engine.url);
  await sees(page.locator(".idle-parts"), "4 other parts wait for input.");
  await sees(page.locator(".tag"), "Bottleneck");
  await page.locator(".idle-parts summary").click();
  await counts(page.locator(".part:visible"), 4);
  await engine.kill();
});

test("no tag covers a suggestion", async (t) => {
  const operators = ["a", "b"].flatMap((part) => [
    { id: `read ${part}`, cost: "1ms" },
    { id: `score ${part}`, cost: "20ms" },
  ]);
  const links = ["a", "b"].map((part) => ({ from: `read ${part}`, to: `score ${part}` }));
  const engine = await simulate(scenario("twins", operators, links));
  await engine.until(({ suggestions }) => suggestions.length === 2);
  await engine.finish();
  const page = await open(t, engine.url, LAPTOP);
  await counts(page.locator(".ghost"), 2);
  const boxes = (selector) =>
    page
      .locator(selector)
      .evaluateAll((all) => all.map((it) => it.getBoundingClientRect().toJSON()));
  const [tags, ghosts] = [await boxes(".tag"), await boxes(".ghost")];
  const overlap = (a, b) =>
    a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  assert.ok(tags.length > 0 && !tags.some((tag) => ghosts.some((ghost) => overlap(tag, ghost))));
  await engine.kill();
});

test("on a phone the whole verdict shows, a swipe scrolls, and a run's buttons are in reach", async (t) => {
  const engine = await simulate(longDeadlock());
  await engine.until(({ verdict }) => verdict.kind === "deadlock");
  await engine.finish();
  const page = await open(t, engine.url, PHONE);
  const [verdict] = await eventually(async () => {
    const texts = await uncut(page.locator(".verdict-text"));
    return texts.length > 0 && texts;
  });
  assert.match(verdict, /To break it, let join_orders take whichever input is ready.*hold\.$/);
  assert.equal(await page.evaluate(() => globalThis.document.documentElement.scrollWidth), 390);

  await card(page, "read_orders").waitFor();
  const address = page.url();
  const stage = await page.locator("#stage").boundingBox();
  const device = await page.context().newCDPSession(page);
  const touch = (type, ...ys) =>
    device.send("Input.dispatchTouchEvent", { type, touchPoints: ys.map((y) => ({ x: 200, y })) });
  await touch("touchStart", stage.y + 250);
  for (let moved = 30; moved <= 180; moved += 30) await touch("touchMove", stage.y + 250 - moved);
  await touch("touchEnd");
  await eventually(() => page.evaluate(() => globalThis.scrollY > 50));
  assert.equal(page.url(), address);

  await button(page, "Runs").click();
  assert.ok(await isOnScreen(page, button(page.locator("dialog"), "Delete")));
  await engine.kill();
});

test("a failed run's headline leads to the operator that failed", async (t) => {
  const engine = await simulate(endless("crash"));
  await engine.until(({ run }) => run.state === "failed");
  const page = await open(t, engine.url);
  await sees(page.locator(".verdict mark"), "parse");
  await page.locator(".verdict").click();
  await sees(page.locator("#panel h2"), "parse");
  await engine.kill();
});
