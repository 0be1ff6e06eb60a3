// The past of the selected operator or link: what the server has stored, and then each frame.

import { Remote, address } from "../data/api.js";
import { state } from "../data/state.js";

/** @import { Figure } from "../data/types.js" */

/** @typedef {{ seconds: number, values: Record<string, Figure> }} Moment */

/** With more frames than this since the last fetch, every other one goes and the rest is fetched. */
const MAX_RECENT = 240;

/** @type {Remote<Record<string, Figure[]>>} */
const stored = new Remote();
let recent = { subject: "", moments: /** @type {Moment[]} */ ([]), thinnings: 0 };

/**
 * @param {import("../data/scene.js").Scene} scene
 * @param {Record<string, string | number>} about The parameters that name it to the server.
 * @param {Record<string, Figure>} values Its figures in this frame, by the names of the columns.
 * @returns {Moment[]}
 */
export function readHistory({ frame, ended, view }, about, values) {
  const subject = address("history", { run: frame.run.id, ...about, points: 160 });
  if (subject !== recent.subject) recent = { subject, moments: [], thinnings: 0 };
  const seconds = frame.run.elapsedSeconds;
  // The figures of an ended run are means over all of it, and are no moment of it.
  if (!ended && view.at === null && seconds > (recent.moments.at(-1)?.seconds ?? -1)) {
    recent.moments.push({ seconds, values });
  }
  if (recent.moments.length > MAX_RECENT) {
    recent.moments = recent.moments.filter((_, position) => position % 2 === 0);
    recent.thinnings += 1;
  }

  const version = `${state.connections} ${frame.latest.state} ${recent.thinnings} ${view.at === null}`;
  const columns = stored.read(subject, version).value ?? {};
  const past = (columns.seconds ?? []).map((time, row) => ({
    seconds: time ?? 0,
    values: Object.fromEntries(Object.keys(values).map((name) => [name, columns[name]?.[row]])),
  }));
  const until = past.at(-1)?.seconds ?? -1;
  return [...past, ...recent.moments.filter((moment) => moment.seconds > until)];
}
