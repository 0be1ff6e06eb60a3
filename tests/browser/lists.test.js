// The tables' sort, against the language's own.

import assert from "node:assert/strict";
import { test } from "node:test";

import { pageModule } from "./support/module.js";

const { sortedBy } = await pageModule("lib/lists.js");

test("figures sort stably whatever their sign and size, with unknown last", () => {
  const some = [0, -0, 1, -1, 1e-9, -1e-9, 0.5, 16_777_215, 16_777_216, 3e18, -3e18, NaN];
  const figures = Float32Array.from(
    { length: 5000 },
    (_, row) => some[(row * row + 7 * (row >> 2)) % 12],
  );
  assert.equal(new Set(figures).size, some.length - 1);
  const rows = [...figures.keys()];
  const last = (row) => (Number.isNaN(figures[row]) ? Number.MAX_VALUE : figures[row]);
  assert.deepEqual(
    sortedBy(rows, (row) => figures[row]),
    rows.toSorted((a, b) => last(a) - last(b)),
  );
});
