//! Caches an answer of the system's for all runs, because asking reads files.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use flowgauge_probe::PerProcess;

use crate::switch::lock;

/// Only the sampler's thread asks, so the lock is never contended.
pub(crate) struct Cached<T> {
    fresh_for: Duration,
    known: PerProcess<Mutex<Option<(Instant, T)>>>,
}

impl<T: Clone> Cached<T> {
    pub(crate) const fn new(fresh_for: Duration) -> Self {
        Self {
            fresh_for,
            known: PerProcess::new(Mutex::default),
        }
    }

    /// The last answer, or a new one from `ask` if that is too old.
    pub(crate) fn get(&self, ask: impl FnOnce() -> T) -> T {
        let mut known = lock(&self.known);
        known.take_if(|(asked, _)| asked.elapsed() >= self.fresh_for);
        let (_, answer) = known.get_or_insert_with(|| (Instant::now(), ask()));
        answer.clone()
    }
}
