// Grouping and sorting, for lists as long as a large graph.

/**
 * @template K, T
 * @param {T[]} items
 * @param {(item: T) => K | null | undefined} keyOf Items without a key are left out.
 */
export function groups(items, keyOf) {
  /** @type {Map<K, T[]>} */
  const found = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (key === null || key === undefined) continue;
    const group = found.get(key);
    if (group) group.push(item);
    else found.set(key, [item]);
  }
  return found;
}

/**
 * The sum of the figures at some positions. An unknown one counts as 0.
 * @param {number[]} positions
 * @param {Float32Array} figures
 */
export function sum(positions, figures) {
  let total = 0;
  for (const position of positions) total += figures[position] || 0;
  return total;
}

/**
 * The positions of the few largest figures above 0, the largest first.
 * @param {number} count
 * @param {(position: number) => number} figureOf
 * @param {number} most
 */
export function largest(count, figureOf, most) {
  /** @type {number[]} */
  const found = [];
  for (let position = 0; position < count; position += 1) {
    const figure = figureOf(position);
    if (!(figure > (found.length < most ? 0 : figureOf(found[most - 1])))) continue;
    const after = found.findLastIndex((other) => figureOf(other) >= figure);
    found.splice(after + 1, 0, position);
    found.length = Math.min(found.length, most);
  }
  return found;
}

/** A double holds 32 bits of figure and this many positions exactly. */
const POSITIONS = 2 ** 21;
const float = new Float32Array(1);
const bits = new Int32Array(float.buffer);

/**
 * A stable sort by rising figure, with NaN last. Each figure is packed with its position into one
 * number, because a typed array sorts many times faster than a comparison can be called.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => number} figureOf
 */
export function sortedBy(items, figureOf) {
  const packed = new Float64Array(items.length);
  for (let position = 0; position < items.length; position += 1) {
    const figure = figureOf(items[position]);
    float[0] = Number.isNaN(figure) ? Infinity : figure;
    // The bits of a float rise with its size, whatever its sign.
    const rank = 2 ** 31 + (bits[0] < 0 ? -(bits[0] & 0x7fffffff) : bits[0]);
    packed[position] = rank * POSITIONS + position;
  }
  packed.sort();
  const sorted = items.slice();
  for (let place = 0; place < items.length; place += 1) {
    sorted[place] = items[packed[place] - Math.floor(packed[place] / POSITIONS) * POSITIONS];
  }
  return sorted;
}
