//! Tells a wait on flowgauge from being descheduled.
//!
//! The code that is watched never blocks by itself, so each voluntary context switch in it is a wait on
//! something else. A thread that is preempted switches involuntarily, and is not counted.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::system::{time_without_a_core, voluntary_switches};

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Waits {
    /// How many stretches of code were watched, and for how long.
    pub(crate) stretches: u64,
    pub(crate) watched: Duration,
    pub(crate) sleeps: u64,
    /// The longest stretch with a sleep in it, less its time without a core. No sleep was longer.
    pub(crate) longest: Duration,
}

impl Waits {
    pub(crate) fn watch<T>(&mut self, code: impl FnOnce() -> T) -> T {
        let (queued, began, switches) =
            (time_without_a_core(), Instant::now(), voluntary_switches());
        let value = code();
        let (sleeps, length) = (voluntary_switches() - switches, began.elapsed());
        self.stretches += 1;
        self.watched += length;
        if sleeps > 0 {
            self.sleeps += sleeps;
            let queued = time_without_a_core() - queued;
            self.longest = self.longest.max(length.saturating_sub(queued));
        }
        value
    }
}
