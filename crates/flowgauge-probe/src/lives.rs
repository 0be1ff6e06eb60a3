//! The lengths of the lives of one operator's workers.

use crate::shared_histogram::SharedHistogram;
use crate::sync::{Ordering, Word};

const MOVED_TO_HISTOGRAM: u64 = u64::MAX;

/// Any thread may add to it, and one thread reads. Each word stands for itself, so no ordering is needed.
#[derive(Debug, Default)]
pub struct Lives<const BITS: u32> {
    histogram: SharedHistogram<BITS>,
    /// The first life, plus 1, until the histogram is read. So an operator with a single worker allocates nothing.
    first: Word,
    has_turnover: Word,
}

impl<const BITS: u32> Lives<BITS> {
    /// A worker has ended. It `is_successor` if it started after another had ended.
    #[inline]
    pub fn add(&self, nanos: u64, is_successor: bool) {
        let (first, order) = (&self.first.0, Ordering::Relaxed);
        if first.load(order) != 0 || first.compare_exchange(0, nanos + 1, order, order).is_err() {
            self.histogram.add(nanos, 1, 1);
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
