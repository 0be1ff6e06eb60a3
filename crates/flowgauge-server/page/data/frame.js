// Reads the binary frames that src/page/frame.rs writes. The columns are used where they lie, so
// the cost of a frame does not grow with the graph.

/** @import { Frame } from "./types.js" */

const BARS_PER_OPERATOR = 16;
const NO_BAR = 255;

/**
 * @param {ArrayBuffer} buffer
 * @returns {Frame}
 */
export function decodeFrame(buffer) {
  const headLength = new DataView(buffer).getUint32(0, true);
  const head = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, headLength)));
  let offset = 4 + headLength;
  /** @param {{ names: string[], rows: number }} table */
  const columns = ({ names, rows }) =>
    Object.fromEntries(
      names.map((name) => {
        const column = new Float32Array(buffer, offset, rows);
        offset += column.byteLength;
        return [name, column];
      }),
    );
  const items = columns(head.items);
  const links = columns(head.links);
  return { ...head, items, links, workerBars: new Uint8Array(buffer, offset) };
}

/**
 * The busy shares of an operator's workers. Past 16 workers, those of 16 from busiest to idlest.
 * @param {Frame} frame
 * @param {number} operator
 */
export function workerShares(frame, operator) {
  const start = operator * BARS_PER_OPERATOR;
  return [...frame.workerBars.subarray(start, start + BARS_PER_OPERATOR)]
    .filter((bar) => bar !== NO_BAR)
    .map((bar) => bar / 100);
}
