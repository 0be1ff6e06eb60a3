// Keeps the view in the fragment of the address.

import { changed, defaultView, state } from "./state.js";

/** @import { View } from "./state.js" */

/** Browsers refuse many changes of address in a row, so a drag is saved only this often. */
const SAVE_EVERY_MS = 350;

const TABLES = /** @type {const} */ (["operators", "links", "time", "hidden"]);

/** @type {number | undefined} */
let saveTimer;
let unsaved = false;

/**
 * @param {Partial<View>} change
 * @param {{ dragging?: boolean }} [options]
 */
export function setView(change, { dragging = false } = {}) {
  Object.assign(state.view, change);
  unsaved = true;
  if (!dragging || saveTimer === undefined) save();
  changed();
}

/** Whether the page stays with its run when a newer one starts. */
export function staysWithRun() {
  const { pinned, selection, at } = state.view;
  return pinned || selection !== null || at !== null;
}

export function followAddress() {
  const load = () => {
    state.view = parse(new URLSearchParams(location.hash.slice(1)));
    // The run that was being followed is not in the address, so that a bookmark stays current.
    state.view.run ??= history.state?.run ?? null;
    save();
    changed();
  };
  addEventListener("hashchange", load);
  // A drag is saved as it ends, since a reload may follow at once.
  for (const type of ["pointerup", "change"]) addEventListener(type, () => unsaved && save());
  load();
}

function save() {
  clearTimeout(saveTimer);
  saveTimer = setTimeout(() => {
    saveTimer = undefined;
    if (unsaved) save();
  }, SAVE_EVERY_MS);
  unsaved = false;
  const address = new URL(location.href);
  // The server has turned the token into a cookie, and the run has moved to the fragment.
  address.searchParams.delete("token");
  address.searchParams.delete("run");
  address.hash = write(state.view).toString();
  history.replaceState({ run: state.view.run }, "", address);
}

/** @param {View} view */
function write({ run, at, selection, scopes, camera, table, sort, ...view }) {
  const fields = new URLSearchParams();
  if (run && staysWithRun()) fields.set("run", run);
  if (at !== null) fields.set("at", String(at));
  if (selection) {
    const named = "link" in selection ? selection.link : selection;
    for (const [name, value] of Object.entries(named)) fields.set(name, String(value));
  }
  if (view.spotlight) fields.set("spotlight", "1");
  if (view.summary) fields.set("summary", "1");
  if (view.baseline) fields.set("baseline", view.baseline);
  if (scopes.base !== "auto") fields.set("scopes", scopes.base);
  for (const id of scopes.open) fields.append("open", id);
  for (const id of scopes.closed) fields.append("closed", id);
  if (camera) {
    const parts = [camera.x.toFixed(1), camera.y.toFixed(1), camera.zoom.toPrecision(6)];
    fields.set("camera", parts.join("_"));
  }
  if (table) fields.set("table", table);
  if (sort) fields.set("sort", `${sort.descending ? "-" : ""}${sort.column}`);
  return fields;
}

/**
 * A field that makes no sense keeps its default.
 * @param {URLSearchParams} fields
 */
function parse(fields) {
  const view = defaultView();
  view.run = fields.get("run") || new URLSearchParams(location.search).get("run") || null;
  view.pinned = view.run !== null;
  const at = parseFloat(fields.get("at") ?? "");
  if (at >= 0 && Number.isFinite(at)) view.at = at;
  const [operator, scope, source, target] = ["operator", "scope", "source", "target"].map((name) =>
    fields.get(name),
  );
  if (operator !== null) view.selection = { operator };
  else if (scope !== null) view.selection = { scope };
  else if (source !== null && target !== null) {
    view.selection = { link: { source, target, port: Number(fields.get("port")) >>> 0 } };
  }
  view.spotlight = fields.has("spotlight");
  view.summary = fields.has("summary");
  view.baseline = fields.get("baseline") || null;
  const base = fields.get("scopes");
  view.scopes = {
    base: base === "open" || base === "closed" ? base : "auto",
    open: fields.getAll("open"),
    closed: fields.getAll("closed"),
  };
  const [x, y, zoom] = (fields.get("camera") ?? "").split("_").map(Number);
  if ([x, y, zoom].every(Number.isFinite) && zoom > 0) view.camera = { x, y, zoom };
  const table = fields.get("table");
  view.table = TABLES.find((known) => known === table) ?? null;
  const sort = fields.get("sort");
  if (sort) view.sort = { column: sort.replace(/^-/, ""), descending: sort.startsWith("-") };
  return view;
}
