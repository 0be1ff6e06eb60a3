//! Workers that have not flushed their logs for some time.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use flowgauge::Hold;

use super::MIN_REPORTED_AGE;
use crate::graph::Graphs;
use crate::heartbeat::{Heartbeat, ThreadPosition};
use crate::shared::Shared;

/// By worker index: when its silence began, where its thread was last found, and when it was first
/// found there.
#[derive(Default)]
pub(super) struct SilentWorkers(HashMap<usize, (Instant, ThreadPosition, Instant)>);

impl SilentWorkers {
    /// One report for each silent worker, with the longest silence first.
    pub(super) fn check(
        &mut self,
        shared: &Shared,
        heartbeats: &[Arc<Heartbeat>],
        graphs: &Graphs,
        now: Instant,
    ) -> Vec<Hold> {
        let mut silent: Vec<_> = heartbeats
            .iter()
            .filter_map(|heartbeat| Some((heartbeat.silence(now)?, heartbeat)))
            .collect();
        silent.retain(|((_, age), _)| *age >= MIN_REPORTED_AGE);
        silent.sort_by_key(|((since, _), _)| *since);
        let before = std::mem::take(&mut self.0);
        let mut holds = Vec::new();
        for ((since, age), heartbeat) in silent {
            let worker = heartbeat.worker;
            let Some(place) = heartbeat.ask(|warning| shared.warn(warning)) else {
                holds.push(unlocated(worker, age));
                continue;
            };
            // One silence can span many calls, so time in an operator counts from when the thread was
            // first found there.
            let stay = before
                .get(&worker)
                .filter(|stay| (stay.0, stay.1) == (since, place));
            let arrived = stay.map_or(now, |stay| stay.2);
            self.0.insert(worker, (since, place, arrived));
            let stay = now - arrived;
            match place {
                ThreadPosition::In(identifier) => match graphs.find(identifier) {
                    Some((dataflow, node)) => {
                        let graph = &graphs.0[dataflow];
                        let operator = graph.plan.nodes[node].describe();
                        // Seen there only once, it may be passing through.
                        let hold = match stay.is_zero() {
                            true => Hold::idle(
                                &format!("Worker {worker} is in {operator}, and has been silent"),
                                age,
                            ),
                            false => Hold::stuck(
                                &format!("Worker {worker} has been in {operator}"),
                                stay,
                            ),
                        };
                        holds.push(hold.cause(&graph.operators[node]));
                    }
                    None => {
                        holds.push(Hold::idle(&format!("Worker {worker} has been silent"), age))
                    }
                },
                ThreadPosition::Outside => {
                    holds.push(Hold::idle(
                        &format!("Worker {worker} is outside its dataflows, and has been silent"),
                        age,
                    ));
                }
            }
        }
        holds
    }
}

fn unlocated(worker: usize, age: Duration) -> Hold {
    let text = format!(
        "Worker {worker} is in a long call of an operator or in the program's own code, and has been silent"
    );
    Hold::stuck(&text, age)
}
