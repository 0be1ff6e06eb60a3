// Real programs' runs, and scenarios with names as long as real ones.

import { readFileSync } from "node:fs";
import { join } from "node:path";

import { ROOT, scenario, serve } from "./engine.js";

export function recordedFile(name) {
  return join(ROOT, "crates/flowgauge-store/tests/recorded", `${name}.fgrun`);
}

/** A server whose store has these recorded runs. `addresses` has the page of each. */
export async function serveRecorded(...names) {
  const server = await serve();
  const addresses = {};
  for (const name of names) {
    const body = readFileSync(recordedFile(name));
    const answer = await fetch(`${server.url}api/runs`, { method: "POST", body });
    addresses[name] = `${server.url}#run=${(await answer.json()).id}`;
  }
  return { ...server, addresses };
}

export const longName = (region, step) =>
  `com.example.pipeline.transforms.NormalizeCustomerAddress_${region}_step_0${step}`;

/** Two regions of three steps, whose names differ in the middle and at the end. */
export function longNames() {
  const [source, sink] = ["kafka_source_customer_orders", "warehouse_sink_fact_table_writer"];
  const chains = ["europe_west", "asia_pacific"].map((region) =>
    [1, 2, 3].map((step) => longName(region, step)),
  );
  const cost = (id) => (id === longName("asia_pacific", 2) ? "20ms" : "2ms");
  const operators = [source, ...chains.flat(), sink].map((id) => ({ id, cost: cost(id) }));
  const links = chains.flatMap((chain) =>
    [source, ...chain].map((from, step) => ({ from, to: chain[step] ?? sink })),
  );
  return scenario("nightly-customer-enrichment-and-fraud-scoring-eu-west-1", operators, links);
}

/** The join wants all of its left input first, which the source cannot finish. */
export function longDeadlock() {
  const operators = ["read_orders", "filter_returns", "lookup_customer", "write"].map((id) => ({
    id,
    cost: "1ms",
  }));
  return scenario(
    "deadlock",
    [...operators, { id: "join_orders", cost: "1ms", kind: "join", in_order: true }],
    [
      { from: "read_orders", to: "filter_returns" },
      { from: "read_orders", to: "lookup_customer" },
      { from: "filter_returns", to: "join_orders" },
      { from: "lookup_customer", to: "join_orders", port: 1 },
      { from: "join_orders", to: "write" },
    ],
  );
}

/** Two names with the same start, three scopes deep. */
export function nestedNames() {
  const scope = "etl/enrich/model";
  return scenario("nested", [
    { id: "read", cost: "2ms" },
    { id: "score_users", scope, cost: "2ms" },
    { id: "score_orders", scope, cost: "10ms" },
    { id: "write", cost: "2ms" },
  ]);
}
