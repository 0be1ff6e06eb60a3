// Figures as text. Unknown, whether null or NaN, is always a dash and never a zero.
// Shares, times and factors round as in the server's sentences and reports.

/** @typedef {number | null | undefined} Figure */

export const UNKNOWN = "–";

const THREE_DIGITS = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const EXACT = new Intl.NumberFormat("en");
const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

/**
 * @param {Figure} value
 * @returns {value is number}
 */
export function known(value) {
  return typeof value === "number" && Number.isFinite(value);
}

/**
 * @param {number} value
 * @param {number} decimals
 */
function fixed(value, decimals) {
  return (Math.round(value * 10 ** decimals) / 10 ** decimals).toFixed(decimals);
}

/** @param {number} value */
function significant(value) {
  return fixed(value, value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2);
}

/** @param {Figure} share */
export function percent(share) {
  return known(share) ? `${Math.round(share * 100)}%` : UNKNOWN;
}

/** @param {Figure} value */
export function compact(value) {
  if (!known(value)) return UNKNOWN;
  const size = Math.abs(value);
  return size >= 999.5 && size < 10_000 ? EXACT.format(Math.round(value)) : COMPACT.format(value);
}

/** @param {Figure} value */
export function exact(value) {
  return known(value) ? EXACT.format(value) : UNKNOWN;
}

/** @param {Figure} perSecond */
export function rate(perSecond) {
  return known(perSecond) ? `${compact(perSecond)}/s` : UNKNOWN;
}

/** @param {Figure} value */
export function bytes(value) {
  if (!known(value)) return UNKNOWN;
  const units = ["B", "kB", "MB", "GB", "TB"];
  const power = Math.min(4, Math.floor(Math.log10(Math.max(1, Math.abs(value) / 0.9995)) / 3));
  return `${THREE_DIGITS.format(value / 1000 ** power)} ${units[power]}`;
}

/** @param {Figure} seconds */
export function duration(seconds) {
  if (!known(seconds)) return UNKNOWN;
  if (seconds === 0) return "0 s";
  if (seconds < 0.9995e-6) return `${significant(seconds * 1e9)} ns`;
  if (seconds < 0.9995e-3) return `${significant(seconds * 1e6)} µs`;
  if (seconds < 0.9995) return `${significant(seconds * 1e3)} ms`;
  if (seconds < 99.95) return `${significant(seconds)} s`;
  const whole = Math.round(seconds);
  const [minutes, hours] = [Math.floor(whole / 60), Math.floor(whole / 3600)];
  if (minutes < 60) return `${minutes} min ${whole % 60} s`;
  return hours < 24
    ? `${hours} h ${minutes % 60} min`
    : `${Math.floor(hours / 24)} d ${hours % 24} h`;
}

/**
 * A moment of a run, in a form that keeps its width while it counts up.
 * @param {number} seconds
 */
export function clock(seconds) {
  return seconds < 100 ? `${seconds.toFixed(1)} s` : duration(seconds);
}

/**
 * A forecast, as a figure and the words after it. The server decides what counts as no gain.
 * `speedup` is the upper end of a range if the gain depends on waits that cannot be seen.
 * @param {{ speedup?: Figure, speedupAtLeast?: Figure, noGain?: boolean }} forecast
 */
export function gain({ speedup, speedupAtLeast, noGain }) {
  if (!known(speedup)) return [UNKNOWN, ""];
  if (noGain) return ["No faster", ""];
  const figure = speedup >= 9.95 ? exact(Math.round(speedup)) : fixed(speedup, speedup < 1 ? 2 : 1);
  const isRange = known(speedupAtLeast) && speedupAtLeast < speedup;
  return [`${isRange ? "Up to " : ""}${figure}×`, "as fast"];
}

/**
 * A relative change, where 0.25 is a quarter more.
 * @param {Figure} relative
 */
export function change(relative) {
  if (!known(relative)) return UNKNOWN;
  const points = Math.round(Math.abs(relative) * 100);
  return points === 0 ? "0%" : `${relative < 0 ? "−" : "+"}${EXACT.format(points)}%`;
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function plural(count, noun) {
  return `${exact(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * As in `3.9 of 4 slots`.
 * @param {Figure} utilization
 * @param {number} limit
 */
export function slotsInUse(utilization, limit) {
  const used = known(utilization) ? exact(Math.round(10 * utilization * limit) / 10) : UNKNOWN;
  return `${used} of ${plural(limit, "slot")}`;
}

/** @param {{ file: string, line: number | null }} location A place in the user's program. */
export function place({ file, line }) {
  return line ? `${file}:${line}` : file;
}

/** @param {string} text */
export function capitalized(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** @param {string | number} when An RFC 3339 time, or milliseconds since 1970. */
export function date(when) {
  const moment = new Date(when);
  return Number.isNaN(moment.getTime()) ? UNKNOWN : DATE.format(moment);
}
