//! Tells a wait on flowgauge from being descheduled.
//!
//! The code that is watched never blocks by itself, so each voluntary context switch in it is a wait on
//! something else. A thread that is preempted switches involuntarily, and is not counted.
//! Any code can sleep in a page fault, while the kernel moves or fetches its page, so stretches that had
//! one are also counted apart.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::system::{sleeps_and_faults, time_without_a_core};

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Waits {
    /// How many stretches of code were watched, and for how long.
    pub(crate) stretches: u64,
    pub(crate) watched: Duration,
    pub(crate) sleeps: u64,
    /// The stretches that had a page fault, and the sleeps that those faults can account for.
    pub(crate) faulted: u64,
    pub(crate) sleeps_in_faults: u64,
    /// The longest stretch with a sleep in it, less its time without a core. No sleep was longer.
    pub(crate) longest: Duration,
}

impl Waits {
    pub(crate) fn watch<T>(&mut self, code: impl FnOnce() -> T) -> T {
        let (queued, began, before) = (time_without_a_core(), Instant::now(), sleeps_and_faults());
        let value = code();
        let (after, length) = (sleeps_and_faults(), began.elapsed());
        let [sleeps, faults] = [0, 1].map(|count| after[count] - before[count]);
        self.faulted += u64::from(faults > 0);
        self.sleeps_in_faults += sleeps.min(faults);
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
