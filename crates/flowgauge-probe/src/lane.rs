//! A thread or task that several workers share.

use crate::cpu::CpuMeter;
use crate::sync::{Site, Word};

/// Everything that is known of one lane. It has cache lines of its own, since its mark may move often.
#[derive(Debug, Default)]
#[repr(align(128))]
pub struct LaneCell {
    /// The time up to which its workers have reported, plus 1. 0 while they report as they go.
    known_until: Word,
    /// The time for which it has waited for input, plus 1. 0 while that is not counted.
    input_wait: Word,
    /// The processor time of its thread.
    pub cpu: CpuMeter,
}

impl LaneCell {
    /// Says up to when its workers have reported, or with `None` that they report as they go.
    #[inline(always)]
    pub fn set_known_until(&self, time: Option<u64>) {
        // Pairs with the load in `known_until`: who sees the mark sees the reports that it covers.
        self.known_until.release(
            Site::CountStore,
            time.map_or(0, |time| time.saturating_add(1)),
        );
    }

    /// Counts a wait for input.
    #[inline]
    pub fn add_input_wait(&self, nanos: u64) {
        let before = self.input_wait.own().max(1);
        self.input_wait.set(before.saturating_add(nanos));
    }

    /// The waits for input so far, if they are counted.
    pub fn input_wait(&self) -> Option<u64> {
        self.input_wait.get().checked_sub(1)
    }

    /// The mark. Read it before the workers' cells.
    #[inline]
    pub fn known_until(&self) -> Option<u64> {
        self.known_until.acquire(Site::CountLoad).checked_sub(1)
    }
}
