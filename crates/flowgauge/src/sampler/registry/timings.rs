//! The durations that the workers of one operator add to.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use flowgauge_probe::SharedHistogram;

/// `TimingKind` in `sample.proto` says what each holds.
#[derive(Default)]
pub(crate) struct OperatorTimings {
    pub(crate) records: SharedHistogram<4>,
    lives: SharedHistogram<4>,
    /// The first life, plus 1, until `lives` is read. So an operator with a single worker allocates nothing.
    first_life: AtomicU64,
    pub(crate) timer_batches: SharedHistogram<4>,
    pub(crate) full_batches: SharedHistogram<4>,
    has_turnover: AtomicBool,
}

const MOVED_TO_HISTOGRAM: u64 = u64::MAX;

impl OperatorTimings {
    /// A worker has ended. It `is_successor` if it started after another had ended.
    #[inline]
    pub(crate) fn count_life(&self, nanos: u64, is_successor: bool) {
        let (first, order) = (&self.first_life, Ordering::Relaxed);
        if first.load(order) != 0 || first.compare_exchange(0, nanos + 1, order, order).is_err() {
            self.lives.add(nanos, 1, 1);
        }
        if is_successor && !self.has_turnover.load(order) {
            self.has_turnover.store(true, order);
        }
    }

    /// The lives of its workers, if those come and go. Otherwise they say nothing of its records.
    pub(crate) fn lives(&self) -> Option<&SharedHistogram<4>> {
        self.has_turnover.load(Ordering::Relaxed).then(|| {
            if self.first_life.load(Ordering::Relaxed) != MOVED_TO_HISTOGRAM
                && let Some(nanos) = self
                    .first_life
                    .swap(MOVED_TO_HISTOGRAM, Ordering::Relaxed)
                    .checked_sub(1)
            {
                self.lives.add(nanos, 1, 1);
            }
            &self.lives
        })
    }
}
