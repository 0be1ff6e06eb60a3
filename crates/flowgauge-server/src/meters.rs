//! What the server and the sampler cost, for `/metrics`. No label comes from a client, so the
//! number of series is fixed.

use std::{
    collections::BTreeMap,
    sync::{
        Arc, Mutex,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use crate::lock;

/// Why a request or a client was turned away.
#[derive(Clone, Copy)]
pub(crate) enum Reason {
    Host,
    Origin,
    Token,
    Rate,
    Connections,
    Stuck,
}

impl Reason {
    /// In the order of the variants.
    const NAMES: [&str; 6] = ["host", "origin", "token", "rate", "connections", "stuck"];
}

#[derive(Default)]
pub(crate) struct Meters {
    routes: Mutex<BTreeMap<&'static str, Arc<Histogram>>>,
    refusals: [AtomicU64; Reason::NAMES.len()],
    pub(crate) sampler_ticks: Histogram,
}

impl Meters {
    /// The request times of the route at `path`.
    pub(crate) fn route(&self, path: &'static str) -> Arc<Histogram> {
        Arc::clone(lock(&self.routes).entry(path).or_default())
    }

    pub(crate) fn routes(&self) -> BTreeMap<&'static str, Arc<Histogram>> {
        lock(&self.routes).clone()
    }

    pub(crate) fn refused(&self, reason: Reason) {
        self.refusals[reason as usize].fetch_add(1, Relaxed);
    }

    pub(crate) fn refusals(&self) -> impl Iterator<Item = (&'static str, u64)> {
        Reason::NAMES
            .into_iter()
            .zip(self.refusals.iter().map(|count| count.load(Relaxed)))
    }
}

/// Lengths of time. Each cell is a total by itself, so no ordering between them is needed.
#[derive(Default)]
pub(crate) struct Histogram {
    counts: [AtomicU64; Self::BOUNDS_SECONDS.len()],
    sum_nanos: AtomicU64,
}

impl Histogram {
    const BOUNDS_SECONDS: [f64; 11] = [
        1e-4,
        3e-4,
        1e-3,
        3e-3,
        0.01,
        0.03,
        0.1,
        0.3,
        1.0,
        3.0,
        f64::INFINITY,
    ];

    pub(crate) fn observe(&self, length: Duration) {
        let bucket = Self::BOUNDS_SECONDS.partition_point(|bound| *bound < length.as_secs_f64());
        self.counts[bucket].fetch_add(1, Relaxed);
        self.sum_nanos
            .fetch_add(length.as_nanos().try_into().unwrap_or(u64::MAX), Relaxed);
    }

    /// Each upper bound in seconds, with the number of lengths up to it. The last is infinite.
    pub(crate) fn cumulative(&self) -> impl Iterator<Item = (f64, u64)> {
        Self::BOUNDS_SECONDS
            .into_iter()
            .zip(&self.counts)
            .scan(0, |total, (bound, count)| {
                *total += count.load(Relaxed);
                Some((bound, *total))
            })
    }

    pub(crate) fn sum(&self) -> Duration {
        Duration::from_nanos(self.sum_nanos.load(Relaxed))
    }
}
