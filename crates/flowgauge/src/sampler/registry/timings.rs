//! The durations that the workers of one operator add to.

use flowgauge_probe::{Lives, SharedHistogram};

/// `TimingKind` in `sample.proto` says what each holds.
#[derive(Default)]
pub(crate) struct OperatorTimings {
    pub(crate) records: SharedHistogram<4>,
    pub(crate) lives: Lives<4>,
    pub(crate) timer_batches: SharedHistogram<4>,
    pub(crate) full_batches: SharedHistogram<4>,
}
