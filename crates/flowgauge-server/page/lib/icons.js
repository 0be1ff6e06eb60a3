// Line icons on a 16 by 16 grid. They are decoration: the text or label beside one says the same.

import { h } from "./dom.js";

const RING = "M8 1.75a6.25 6.25 0 1 0 0 12.5a6.25 6.25 0 0 0 0-12.5";

const PATHS = {
  alert: "M8 2.25 14.5 13.5h-13ZM8 6.5v3.25M8 11.6v.1",
  arrow: "M3 8h10M9 4l4 4-4 4",
  bars: "M3 13.5v-11M6.5 13.5v-3M10 13.5v-3M13.5 13.5v-3",
  bulb: "M6 11.5C6 10 3.75 9 3.75 6.25a4.25 4.25 0 0 1 8.5 0C12.25 9 10 10 10 11.5ZM6.5 14h3",
  check: "M3.5 8.5l3 3 6-7",
  clock: `${RING}M8 4.75V8l2.25 1.5`,
  close: "M4 4l8 8M12 4l-8 8",
  collapse: "M13.5 2.5l-4 4m0-3v3h3M2.5 13.5l4-4m-3 0h3v3",
  compare: "M2.5 5h10M10 2.5 12.5 5 10 7.5M13.5 11h-10M6 8.5 3.5 11 6 13.5",
  cycle: "M13 6.5a5.2 5.2 0 0 0-9.5-1.2M3 2.5v3h3M3 9.5a5.2 5.2 0 0 0 9.5 1.2M13 13.5v-3h-3",
  dot: "M8 3.5a4.5 4.5 0 1 0 0 9a4.5 4.5 0 0 0 0-9",
  dots: "M3.5 8h.1M8 8h.1M12.5 8h.1",
  down: "M4 6l4 4 4-4",
  download: "M8 2.5v8M4.75 7.5 8 10.75l3.25-3.25M3 13.5h10",
  expand: "M9.5 6.5l4-4m-3 0h3v3M6.5 9.5l-4 4m0-3v3h3",
  fit: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
  flame:
    "M8 1.75c.5 2.75 4.25 4.25 4.25 8.25a4.25 4.25 0 0 1-8.5 0c0-1.5.75-2.5 1.5-3.25.25 1 .75 1.5 1.25 1.75C6.25 6 6.5 3.5 8 1.75Z",
  funnel: "M2 3h12L9.5 8.5V13l-3-1.5v-3Z",
  inflow: "M1.5 8H10M7 5l3 3-3 3M10.5 2.5h3v11h-3",
  layers: "M8 2l6 3.25L8 8.5 2 5.25ZM2 8.25l6 3.25 6-3.25M2 11l6 3.25L14 11",
  link: "M1.5 8h13M5.5 4v1.5h5V4M5.5 12v-1.5h5V12",
  list: "M5.5 4h8M5.5 8h8M5.5 12h8M2.5 4h.1M2.5 8h.1M2.5 12h.1",
  minus: "M3.5 8h9",
  neck: "M1.5 3C5 3 5.5 6.5 8 6.5S11 3 14.5 3M1.5 13C5 13 5.5 9.5 8 9.5s3 3.5 6.5 3.5",
  pause: "M5.5 3.5v9M10.5 3.5v9",
  pin: "M5.5 2h5M6.25 2v4.25L4 9.5h8L9.75 6.25V2M8 9.5V14",
  play: "M5 3.25v9.5L12.5 8Z",
  plus: "M3.5 8h9M8 3.5v9",
  right: "M6 4l4 4-4 4",
  search: "M7 2.5a4.5 4.5 0 1 0 0 9a4.5 4.5 0 0 0 0-9M10.5 10.5l3 3",
  stop: "M4.25 4.25h7.5v7.5h-7.5Z",
  theme: "M13.5 9.5A5.75 5.75 0 0 1 6.5 2.5a5.75 5.75 0 1 0 7 7Z",
  trash: "M3 4.5h10M6.5 4.5v-2h3v2M4.25 4.5l.5 9h6.5l.5-9",
  up: "M4 10l4-4 4 4",
  upload: "M8 10.75v-8M4.75 5.75 8 2.5l3.25 3.25M3 13.5h10",
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export function icon(name) {
  const props = { class: `icon icon-${name}`, viewBox: "0 0 16 16", "aria-hidden": true };
  return h("svg", props, h("path", { d: PATHS[name] }));
}

/**
 * A button that shows only an icon.
 * @param {IconName} name
 * @param {string} label
 * @param {() => void} onClick
 * @param {import("./dom.js").Props} [props]
 */
export function iconButton(name, label, onClick, props = {}) {
  const named = { class: "icon-button", "aria-label": label, title: label, onClick };
  return h("button", { ...named, ...props }, icon(name));
}
