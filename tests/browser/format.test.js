// The page's figures, against the cases that the server's sentences and reports also meet.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { pageModule } from "./support/module.js";

const { bytes, duration, gain, percent } = await pageModule("lib/format.js");
const file = new URL("../../crates/flowgauge-status/tests/numbers.json", import.meta.url);

test("shares, times and factors read as in the server's words", () => {
  const writers = { percent, duration, factor: (speedup) => gain({ speedup })[0].replace("×", "") };
  const cases = JSON.parse(readFileSync(file));
  for (const [kind, write] of Object.entries(writers)) {
    assert.deepEqual(
      cases[kind].map(([value]) => [value, write(value)]),
      cases[kind],
    );
  }
});

test("a size that rounds up to a thousand takes the next unit", () => {
  assert.deepEqual([999, 999_400, 999_600].map(bytes), ["999 B", "999 kB", "1 MB"]);
});

test("a forecast that is a range gives its upper end as such", () => {
  const figures = [4, 1].map((speedupAtLeast) => gain({ speedup: 4, speedupAtLeast })[0]);
  assert.deepEqual(figures, ["4.0×", "Up to 4.0×"]);
});
