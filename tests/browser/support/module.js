// A module of the page that imports no other, loaded without a browser.

import { readFileSync } from "node:fs";

/** Node takes a file outside this package for a script, so it is handed the text. */
export function pageModule(path) {
  const file = new URL(`../../../crates/flowgauge-server/page/${path}`, import.meta.url);
  return import(`data:text/javascript,${encodeURIComponent(readFileSync(file))}`);
}
