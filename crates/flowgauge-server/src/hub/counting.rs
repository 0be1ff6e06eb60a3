//! Keeps the ledger of `/metrics` up with the hub's runs, without making the sampler wait for a scrape.

use std::{
    mem::take,
    sync::{Arc, TryLockError},
    time::SystemTime,
};

use flowgauge_status::Snapshot;

use super::Hub;
use crate::{lock, prometheus::Ledger};

/// How many ends can wait while a scrape has the ledger. Only past that does the sampler wait.
const MOST_UNCOUNTED: usize = 10_000;

pub(super) enum Uncounted {
    End(Arc<Snapshot>, SystemTime),
    Absorbed { part: String, whole: String },
}

fn enter(ledger: &mut Ledger, uncounted: Vec<Uncounted>) {
    for change in uncounted {
        match change {
            Uncounted::End(snapshot, at) => ledger.end(&snapshot, at),
            Uncounted::Absorbed { part, whole } => ledger.absorb(&part, &whole),
        }
    }
}

impl Hub {
    /// Counts the runs that have ended. While a scrape has the ledger, they are left for the next call
    /// or the next scrape.
    pub(super) fn count_ends(&self) {
        let mut ledger = match self.0.ledger.try_lock() {
            Ok(ledger) => ledger,
            Err(TryLockError::Poisoned(ledger)) => ledger.into_inner(),
            Err(TryLockError::WouldBlock) => {
                if lock(&self.0.runs).uncounted.len() < MOST_UNCOUNTED {
                    return;
                }
                lock(&self.0.ledger)
            }
        };
        let uncounted = take(&mut lock(&self.0.runs).uncounted);
        enter(&mut ledger, uncounted);
    }

    /// Counts all that has been published, and shows the ledger to `read`. Returns the live runs, as they
    /// were counted.
    pub(crate) fn read_ledger(&self, read: impl FnOnce(&Ledger)) -> Vec<Arc<Snapshot>> {
        let mut ledger = lock(&self.0.ledger);
        // Both are taken under one lock, so that no run is counted as live after its end.
        let mut runs = lock(&self.0.runs);
        let uncounted = take(&mut runs.uncounted);
        let is_absorbed = |id: &str| runs.aliases.get(id).is_some_and(|alias| alias.is_absorbed);
        let live: Vec<_> = (runs.by_number.values())
            .map(|slot| Arc::clone(&slot.borrow().snapshot))
            .filter(|run| !run.has_ended() && !is_absorbed(&run.run().id))
            .collect();
        drop(runs);
        enter(&mut ledger, uncounted);
        live.iter().for_each(|run| ledger.count(run));
        read(&ledger);
        live
    }
}
