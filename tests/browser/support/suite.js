// What every test file starts from.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { after } from "node:test";

import { launch } from "./chromium.js";
import { eventually, stopAll } from "./engine.js";
import { visit } from "./visit.js";

export { demo, endless, eventually, folder, scenario, serve, simulate } from "./engine.js";
export { button, card } from "./visit.js";

const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

const browser = await launch();
after(() => Promise.all([browser.close(), stopAll()]));

/** Opens a tab for one test, which fails if the page throws or breaks its own security policy. */
export async function open(test, url, options) {
  const page = await visit(browser, url, options);
  test.after(async () => {
    await page.context().close();
    assert.deepEqual(page.log.errors, []);
  });
  return page;
}

/** Waits until the text of the one element that `locator` finds is as expected. */
export function sees(locator, expected) {
  return eventually(async () => {
    const text = await locator.innerText();
    if (expected instanceof RegExp) assert.match(text, expected);
    else assert.equal(text, expected);
    return true;
  });
}

/** Waits until `read` gives what is expected. */
export function becomes(read, expected) {
  return eventually(async () => {
    assert.deepEqual(await read(), expected);
    return true;
  });
}

export function counts(locator, expected) {
  return becomes(() => locator.count(), expected);
}

export function style(locator, property) {
  return locator.evaluate(
    (element, name) => getComputedStyle(element).getPropertyValue(name),
    property,
  );
}

/** Where each card is on the screen, to the pixel. */
export function places(page) {
  return page.locator(".card").evaluateAll((cards) =>
    cards.map((card) => {
      const { x, y, width } = card.getBoundingClientRect();
      return [card.dataset.id, ...[x, y, width].map(Math.round)];
    }),
  );
}

/** Reloads, and waits for the graph. */
export async function reload(page) {
  await page.reload();
  await page.locator("#stage[data-drawn]").waitFor();
}

/** Runs axe, and fails on anything serious or critical. */
export async function assertAccessible(page) {
  await page.evaluate(AXE);
  const { violations, passes } = await page.evaluate(() => globalThis.axe.run());
  assert.ok(passes.length > 10);
  const serious = violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) =>
      nodes.map((node) => `${id}: ${node.target} ${node.failureSummary}`),
    );
  assert.deepEqual(serious, []);
}
