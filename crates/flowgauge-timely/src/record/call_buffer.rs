//! Calls that have ended, and have not been reported yet.
//!
//! With thousands of operators, an operator's counters have left the processor's cache by its next
//! call, and reporting that call costs a tenth as much as making it. So a large and busy worker appends
//! its calls to one buffer, and later reports all calls of each operator together.

use std::time::Duration;

use super::Dataflows;
use super::clock::LogClock;

/// The most buffered calls. They take 384 KiB.
const CAPACITY: usize = 1 << 15;
/// The buffer is emptied this often, unless the worker goes silent.
pub(super) const PERIOD: Duration = Duration::from_millis(50);
/// With fewer operators and channels than this, all their counters stay in the cache.
const MIN_ITEMS: usize = 1024;
/// With fewer calls than this in [`PERIOD`], too little would be saved.
const MIN_CALLS: u32 = 2000;

/// Times are in nanoseconds.
#[derive(Clone, Copy)]
struct Call {
    identifier: u32,
    length: u32,
    /// When the call ended, counted from the start of the period.
    until: u32,
}

#[derive(Default)]
pub(super) struct CallBuffer {
    calls: Vec<Call>,
    /// The log's time at which the present period began, and how many calls have ended in it.
    began: Duration,
    ended: u32,
    /// For how many more periods calls are buffered, the present period included. A busy period renews
    /// it.
    periods_left: u8,
}

impl CallBuffer {
    /// Whether calls are buffered in this period.
    #[inline]
    pub(super) fn is_buffering(&self) -> bool {
        self.periods_left > 0
    }

    /// Whether the period is over at `time`.
    #[inline]
    pub(super) fn is_due(&self, time: Duration) -> bool {
        time >= self.began + PERIOD || self.calls.len() >= CAPACITY
    }

    /// Buffers a call that has ended. Returns false if the caller must report the call itself.
    #[inline]
    pub(super) fn push(&mut self, identifier: usize, length: Duration, until: Duration) -> bool {
        self.ended = self.ended.saturating_add(1);
        let small = |time: Duration| u32::try_from(time.as_nanos()).ok();
        if self.is_buffering()
            && let Ok(identifier) = u32::try_from(identifier)
            && let Some(length) = small(length)
            && let Some(until) = until.checked_sub(self.began).and_then(small)
        {
            self.calls.push(Call {
                identifier,
                length,
                until,
            });
            return true;
        }
        false
    }

    /// Reports the buffered calls, and the buffered counts of channels.
    #[inline]
    pub(super) fn report(&mut self, dataflows: &mut Dataflows, clock: LogClock) {
        if self.is_buffering() {
            self.report_calls(dataflows, clock);
            dataflows.report_counts();
        }
    }

    #[inline(never)]
    fn report_calls(&mut self, dataflows: &mut Dataflows, clock: LogClock) {
        let (began, nanos) = (clock.moment(self.began), Duration::from_nanos);
        // The sort keeps each operator's calls in order, and is quick on steps that are sorted already.
        self.calls.sort_by_key(|call| call.identifier);
        for calls in self.calls.chunk_by(|a, b| a.identifier == b.identifier) {
            if let Some(instance) = dataflows.instance(calls[0].identifier as usize) {
                let mut worker = instance.worker();
                for call in calls {
                    let until = began + nanos(call.until.into());
                    worker.worked(nanos(call.length.into()), until);
                }
            }
        }
        self.calls.clear();
    }

    /// Begins the next period. The buffer must be empty. Buffering starts only after a whole busy
    /// period, so a program that works in short bursts has nothing buffered when it goes silent between
    /// them.
    pub(super) fn next_period(&mut self, time: Duration, items: usize) {
        let is_unbroken = time < self.began + 2 * PERIOD;
        self.periods_left = match is_unbroken {
            true if self.ended >= MIN_CALLS && items >= MIN_ITEMS => 2,
            true => 0,
            // One late period does not stop the buffering, since any thread can lose its core for a
            // while.
            false => self.periods_left.saturating_sub(1),
        };
        (self.began, self.ended) = (time, 0);
    }
}
