//! The lengths of the lives of one operator's workers.
//!
//! Adding a life is an atomic addition that all of the operator's threads contend for. So where very many end, only
//! a random sample is added, each with the weight of those that it stands for.

use crate::shared_histogram::SharedHistogram;
use crate::sync::{Ordering, Word};

const MOVED_TO_HISTOGRAM: u64 = u64::MAX;
const LONGEST_STRIDE: u64 = 1 << 16;

/// Any thread may add to it, and one thread reads. Each word stands for itself, so no ordering is needed.
#[derive(Debug, Default)]
pub struct Lives<const BITS: u32> {
    histogram: SharedHistogram<BITS>,
    /// The first life, plus 1, until the histogram is read. So an operator with a single worker allocates nothing.
    first: Word,
    has_turnover: Word,
    /// How many lives are left out for each that is added: a power of two, less 1.
    skipped: Word,
    /// While lives are left out: the longest since the stride was set.
    longest: Word,
}

impl<const BITS: u32> Lives<BITS> {
    /// A worker has ended. It `is_successor` if it started after another had ended. `seed` picks the sample, so it
    /// must differ from worker to worker and say nothing of the length.
    #[inline(always)]
    pub fn add(&self, nanos: u64, is_successor: bool, seed: u64) {
        let skipped = self.skipped.get();
        if skipped != 0 && nanos > self.longest.get() {
            self.longest.0.fetch_max(nanos, Ordering::Relaxed);
            self.add_weighted(nanos, is_successor, 1);
        } else if seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40 & skipped == 0 {
            self.add_weighted(nanos, is_successor, skipped as u32 + 1);
        }
    }

    /// For the reader: from now on, adds at least one life in `stride`, and each that is the longest since this call.
    pub fn set_stride(&self, stride: u64) {
        self.longest.0.store(0, Ordering::Relaxed);
        (self.skipped).set((1 << stride.clamp(1, LONGEST_STRIDE).ilog2()) - 1);
    }

    #[inline(never)]
    fn add_weighted(&self, nanos: u64, is_successor: bool, weight: u32) {
        let (first, order) = (&self.first.0, Ordering::Relaxed);
        if first.load(order) != 0 || first.compare_exchange(0, nanos + 1, order, order).is_err() {
            self.histogram.add(nanos, 1, weight);
        }
        if is_successor && self.has_turnover.get() == 0 {
            self.has_turnover.0.store(1, order);
        }
    }

    /// The lives, if the workers come and go. Otherwise they say nothing of the operator's records.
    pub fn read(&self) -> Option<&SharedHistogram<BITS>> {
        (self.has_turnover.get() != 0).then(|| {
            if self.first.get() != MOVED_TO_HISTOGRAM
                && let Some(nanos) =
                    (self.first.0.swap(MOVED_TO_HISTOGRAM, Ordering::Relaxed)).checked_sub(1)
            {
                self.histogram.add(nanos, 1, 1);
            }
            &self.histogram
        })
    }

    /// Allocates the buckets, which loom cannot follow.
    #[cfg(all(test, flowgauge_loom))]
    pub(crate) fn allocated() -> Self {
        let lives = Self::default();
        lives.histogram.add(0, 0, 0);
        lives
    }
}

#[cfg(all(test, not(flowgauge_loom)))]
mod tests {
    use super::*;

    #[test]
    fn a_life_that_is_the_longest_since_the_last_look_counts_once() {
        let lives = Lives::<4>::default();
        for lengths in [5000..6000, 1..1001] {
            lives.set_stride(8);
            lengths.for_each(|nanos| lives.add(nanos, true, nanos));
            let mut sums = (0, 0);
            (lives.read().unwrap())
                .drain(|each| sums = (sums.0 + each.count, sums.1 + each.weight));
            assert_eq!(sums, (1000, 1000));
        }
    }
}
