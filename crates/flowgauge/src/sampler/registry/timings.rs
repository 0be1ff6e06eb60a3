//! The durations that the workers of one operator add to.

use std::sync::atomic::{AtomicBool, Ordering};

use flowgauge_probe::SharedHistogram;

/// `TimingKind` in `sample.proto` says what each holds.
#[derive(Default)]
pub(crate) struct OperatorTimings {
    pub(crate) records: SharedHistogram<4>,
    pub(crate) lives: SharedHistogram<4>,
    pub(crate) timer_batches: SharedHistogram<4>,
    pub(crate) full_batches: SharedHistogram<4>,
    has_turnover: AtomicBool,
}

impl OperatorTimings {
    /// A worker that started after another had ended has itself ended.
    pub(crate) fn note_turnover(&self) {
        if !self.has_turnover() {
            self.has_turnover.store(true, Ordering::Relaxed);
        }
    }

    /// Whether its workers come and go. Otherwise their lives say nothing of its records.
    pub(crate) fn has_turnover(&self) -> bool {
        self.has_turnover.load(Ordering::Relaxed)
    }
}
