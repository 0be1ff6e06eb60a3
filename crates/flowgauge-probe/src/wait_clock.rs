//! The summed length of the waits on one thing, open ones included, in a single word.
//!
//! The total is `sum of ends - sum of beginnings + open waits * now`. With the two sums and the
//! number of open waits in one word, any number of threads can wait at once, and a reader can never
//! see a wait both as open and as ended.

use crate::sync::{Ordering, Word};

/// The low bits count open waits. The other 40 hold microseconds, and wrap every 12 days.
const WAITER_BITS: u32 = 24;

/// Exact to a microsecond per wait, as long as it grows by less than 6 days between two readings.
#[derive(Debug, Default)]
pub struct WaitClock(Word);

/// A reading of a [`WaitClock`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct WaitReading {
    /// The summed length of all waits so far.
    pub nanos: u64,
    /// How many of them are open.
    pub waiters: u32,
}

/// What the end of a wait at `nanos` adds to the word. Its beginning adds the negative.
#[inline]
fn ending(nanos: u64) -> u64 {
    ((nanos / 1000) << WAITER_BITS).wrapping_sub(1)
}

impl WaitClock {
    /// Opens a wait. Any thread may call it.
    #[inline]
    pub fn begin(&self, now: u64) {
        self.0.0.fetch_sub(ending(now), Ordering::Relaxed);
    }

    /// Ends a wait. With the moment at which it began, this takes the wait back.
    #[inline]
    pub fn end(&self, now: u64) {
        self.0.0.fetch_add(ending(now), Ordering::Relaxed);
    }

    /// `begin`, for a clock with one writer.
    pub(crate) fn begin_alone(&self, now: u64) {
        self.0.add(ending(now).wrapping_neg());
    }

    /// `end`, for a clock with one writer.
    pub(crate) fn end_alone(&self, now: u64) {
        self.0.add(ending(now));
    }

    /// The total at `now`, given the total that was read before, below which it never falls.
    #[inline]
    pub fn read(&self, now: u64, before_nanos: u64) -> WaitReading {
        let word = self.0.get();
        if word == 0 {
            return WaitReading {
                nanos: before_nanos,
                waiters: 0,
            };
        }
        let waiters = word & ((1 << WAITER_BITS) - 1);
        let micros = (word >> WAITER_BITS).wrapping_add(waiters.wrapping_mul(now / 1000));
        let growth =
            (micros.wrapping_sub(before_nanos / 1000) << WAITER_BITS) as i64 >> WAITER_BITS;
        WaitReading {
            nanos: before_nanos.saturating_add(growth.max(0) as u64 * 1000),
            waiters: waiters as u32,
        }
    }
}

#[cfg(all(test, not(flowgauge_loom)))]
mod tests {
    use super::*;

    const SECOND: u64 = 1_000_000_000;

    #[test]
    fn overlapping_waits_add_up_while_open() {
        let clock = WaitClock::default();
        clock.begin(2 * SECOND);
        clock.begin(4 * SECOND);
        assert_eq!(
            clock.read(5 * SECOND, 0),
            WaitReading {
                nanos: 4 * SECOND,
                waiters: 2
            }
        );
        clock.end(7 * SECOND);
        assert_eq!(
            clock.read(10 * SECOND, 4 * SECOND),
            WaitReading {
                nanos: 11 * SECOND,
                waiters: 1
            }
        );
    }

    #[test]
    fn a_year_of_waiting_survives_the_wrap() {
        let (clock, day) = (WaitClock::default(), 86_400 * SECOND);
        clock.begin_alone(0);
        let total = (1..=365).fold(0, |total, days| clock.read(days * day, total).nanos);
        clock.end_alone(365 * day);
        assert_eq!(
            clock.read(400 * day, total),
            WaitReading {
                nanos: 365 * day,
                waiters: 0
            }
        );
    }

    #[test]
    fn an_end_published_late_never_lowers_the_total() {
        let clock = WaitClock::default();
        clock.begin(SECOND);
        let early = clock.read(5 * SECOND, 0).nanos;
        clock.end(3 * SECOND);
        assert_eq!(clock.read(6 * SECOND, early).nanos, early);
        clock.begin(6 * SECOND);
        assert_eq!(clock.read(9 * SECOND, early).nanos, 5 * SECOND);
    }
}
