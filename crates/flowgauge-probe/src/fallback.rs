//! Lets the system's clock take over from a processor's counter that has restarted or is unfit.
//!
//! All readings are in nanoseconds.

use std::sync::atomic::{AtomicU64, Ordering};

/// How far the counters of two cores may differ. A longer step back is a restart.
const SLACK: u64 = 50_000_000;
const TAKEN_OVER: u64 = u64::MAX;

/// Every reading of the clock loads `floor`, so no word that is often written shares its cache line.
#[repr(align(128))]
pub(crate) struct Fallback {
    /// The counter is trusted at and above this reading. It only rises.
    floor: AtomicU64,
    /// The counter less the system's clock, with wrapping, at the last check that trusted the counter.
    offset: AtomicU64,
}

impl Fallback {
    pub(crate) const fn new() -> Self {
        Self {
            floor: AtomicU64::new(0),
            offset: AtomicU64::new(0),
        }
    }

    /// If this is false, [`now`](Self::now) has the time.
    #[inline(always)]
    pub(crate) fn trusts(&self, reading: u64) -> bool {
        // Relaxed is enough: an old floor only lets a reading through that was trusted a moment ago.
        reading >= self.floor.load(Ordering::Relaxed)
    }

    pub(crate) fn now(&self, counter: impl FnOnce() -> u64, system: impl FnOnce() -> u64) -> u64 {
        self.trusted_reading(counter)
            .unwrap_or_else(|| system().wrapping_add(self.offset.load(Ordering::Relaxed)))
    }

    /// `system` was read before the counter is, so a delay between the two never makes time step back.
    pub(crate) fn check(&self, counter: impl FnOnce() -> u64, system: u64) {
        if let Some(reading) = self.trusted_reading(counter) {
            self.offset
                .store(reading.wrapping_sub(system), Ordering::Relaxed);
            self.floor
                .fetch_max(reading.saturating_sub(SLACK), Ordering::Release);
        }
    }

    pub(crate) fn take_over(&self) {
        // Pairs with the load in `trusted_reading`: who sees this sees the offset.
        self.floor.fetch_max(TAKEN_OVER, Ordering::Release);
    }

    /// Reads the counter after the floor, so that a thread which was descheduled does not take its own
    /// old reading for a restart.
    fn trusted_reading(&self, counter: impl FnOnce() -> u64) -> Option<u64> {
        let floor = self.floor.load(Ordering::Acquire);
        if floor == TAKEN_OVER {
            return None;
        }
        let reading = counter();
        if reading < floor {
            self.take_over();
            return None;
        }
        Some(reading)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: u64 = 1_000_000_000;

    /// The counter stood at 1,000 s when the system's clock stood at 10 s.
    fn checked() -> Fallback {
        let fallback = Fallback::new();
        fallback.check(|| 1000 * SECOND, 10 * SECOND);
        fallback
    }

    #[test]
    fn time_goes_on_after_the_counter_restarts() {
        let fallback = checked();
        assert!(!fallback.trusts(SECOND));
        assert_eq!(fallback.now(|| SECOND, || 12 * SECOND), 1002 * SECOND);
        // The counter is not trusted again when it passes its old reading.
        fallback.check(|| 1500 * SECOND, 1511 * SECOND);
        assert!(!fallback.trusts(1501 * SECOND));
        assert_eq!(
            fallback.now(|| 1501 * SECOND, || 1512 * SECOND),
            2502 * SECOND
        );
    }

    #[test]
    fn an_unfit_counter_is_not_read_again() {
        let fallback = checked();
        fallback.take_over();
        assert!(!fallback.trusts(1001 * SECOND));
        assert_eq!(
            fallback.now(|| unreachable!(), || 13 * SECOND),
            1003 * SECOND
        );
    }

    #[test]
    fn neither_another_core_nor_an_old_reading_is_a_restart() {
        let fallback = checked();
        assert!(fallback.trusts(1000 * SECOND - 1_000_000));
        assert!(!fallback.trusts(990 * SECOND));
        assert_eq!(fallback.now(|| 1001 * SECOND, || 0), 1001 * SECOND);
        assert!(fallback.trusts(1001 * SECOND));
    }
}
