// Time by the line of the user's program that defines the operators.

import { setState } from "../data/state.js";
import { h } from "../lib/dom.js";
import { duration, plural } from "../lib/format.js";
import { facts, section } from "./parts.js";

const MAX_LISTED = 8;

/** @param {{ file: string, line: number | null }} location */
export function placeOf({ file, line }) {
  return line ? `${file}:${line}` : file;
}

/** @param {import("../data/scene.js").Scene} scene */
export function sourceLines({ frame: { lines } }) {
  const rows = lines.slice(0, MAX_LISTED).map((line) => {
    const place = placeOf(line);
    const props = {
      class: "text-button",
      title: place,
      onClick: () => setState({ search: place }),
    };
    return [
      [
        h("button", props, place.split(/[\\/]/).at(-1)),
        line.operators > 1 && h("span", { class: "note" }, plural(line.operators, "operator")),
      ],
      duration(line.busySeconds),
    ];
  });
  const remark = lines.length > MAX_LISTED ? `top ${MAX_LISTED}` : null;
  return rows.length > 1 && section("Work by source line", remark, facts(...rows));
}
