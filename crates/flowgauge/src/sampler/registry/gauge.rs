//! The cell of a figure that the engine defines.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

/// It has one writer at a time. Both figures are kept plus 1, so that 0 is unknown.
#[derive(Default)]
pub(crate) struct GaugeCell {
    value: AtomicU64,
    peak: AtomicU64,
    has_writer: AtomicBool,
}

impl GaugeCell {
    /// Makes the caller its writer, unless it has one.
    pub(crate) fn claim(&self) -> bool {
        // Pairs with the store in `release`: the next writer sees the peak that the last one left.
        !self.has_writer.swap(true, Ordering::Acquire)
    }

    pub(crate) fn release(&self) {
        self.value.store(0, Ordering::Relaxed);
        self.has_writer.store(false, Ordering::Release);
    }

    #[inline]
    pub(crate) fn set(&self, value: u64) {
        let stored = value.saturating_add(1);
        self.value.store(stored, Ordering::Relaxed);
        if stored > self.peak.load(Ordering::Relaxed) {
            self.peak.store(stored, Ordering::Relaxed);
        }
    }

    /// The value and the peak.
    pub(crate) fn read(&self) -> (Option<u64>, Option<u64>) {
        let value = self.value.load(Ordering::Relaxed);
        let peak = self.peak.load(Ordering::Relaxed).max(value);
        (value.checked_sub(1), peak.checked_sub(1))
    }
}
