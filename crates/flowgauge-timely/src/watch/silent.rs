//! Workers that have not flushed their logs for some time.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use flowgauge::Hold;

use super::{Beacon, WORTH_SAYING};
use crate::computation::Shared;
use crate::frontier::Outlines;

/// Where a worker's thread is.
#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(not(all(feature = "signal", target_os = "linux")), allow(dead_code))]
pub(super) enum Whereabouts {
    /// In the operator with this identifier.
    In(usize),
    Outside,
}

/// By worker: the start of its silence, where it was last found, and since when it has been there.
#[derive(Default)]
pub(super) struct Silent(HashMap<usize, (Instant, Whereabouts, Instant)>);

impl Silent {
    /// The longest silence comes first.
    pub(super) fn look(
        &mut self,
        shared: &Shared,
        beacons: &[Arc<Beacon>],
        outlines: &Outlines,
        now: Instant,
    ) -> Vec<Hold> {
        let mut silent: Vec<_> = beacons
            .iter()
            .filter_map(|beacon| Some((beacon.silence(now)?, beacon)))
            .collect();
        silent.retain(|((_, age), _)| *age >= WORTH_SAYING);
        silent.sort_by_key(|((since, _), _)| *since);
        let before = std::mem::take(&mut self.0);
        let mut holds = Vec::new();
        for ((since, age), beacon) in silent {
            let worker = beacon.worker;
            let Some(place) = ask(shared, beacon) else {
                holds.push(unheard(worker, age));
                continue;
            };
            // Many calls can pass in one silence, so a stay counts from when it was first seen.
            let stay = before
                .get(&worker)
                .filter(|stay| (stay.0, stay.1) == (since, place));
            let arrived = stay.map_or(now, |stay| stay.2);
            self.0.insert(worker, (since, place, arrived));
            let stay = now - arrived;
            match place {
                Whereabouts::In(identifier) => match outlines.find(identifier) {
                    Some((dataflow, node)) if !stay.is_zero() => {
                        let outline = &outlines.0[dataflow];
                        let text = format!(
                            "Worker {worker} has been in {}",
                            outline.plan.nodes[node].mention()
                        );
                        holds.push(Hold::stuck(&text, stay).cause(&outline.operators[node]));
                    }
                    _ => holds.push(Hold::idle(&format!("Worker {worker} has been silent"), age)),
                },
                Whereabouts::Outside => {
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

fn unheard(worker: usize, age: Duration) -> Hold {
    let text = format!(
        "Worker {worker} is in a long call of an operator or in the program's own code, and has been silent"
    );
    Hold::stuck(&text, age)
}

#[cfg(all(feature = "signal", target_os = "linux"))]
fn ask(shared: &Shared, beacon: &Beacon) -> Option<Whereabouts> {
    beacon.thread.ask(shared)
}

#[cfg(not(all(feature = "signal", target_os = "linux")))]
fn ask(_: &Shared, _: &Beacon) -> Option<Whereabouts> {
    None
}
