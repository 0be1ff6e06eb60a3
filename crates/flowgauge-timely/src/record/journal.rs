//! Calls that have ended, and have not been reported yet.
//!
//! With thousands of operators, each one's cells have left the cache by its next call, and reporting
//! that call costs a tenth as much as making it. So a large and busy worker notes its calls side by
//! side, and then reports all of an operator's at once.

use std::time::Duration;

use super::Dataflows;
use super::clock::LogClock;

/// The most calls that wait, which take 384 KiB.
const CAPACITY: usize = 1 << 15;
/// For how long a call waits at most, unless the worker goes silent.
pub(super) const LONGEST_WAIT: Duration = Duration::from_millis(50);
/// With fewer operators and channels than this, all of their cells stay in the cache.
const LARGE: usize = 1024;
/// With fewer calls than this in [`LONGEST_WAIT`], too little would be saved.
const BUSY: u32 = 2000;

/// Times are in nanoseconds.
#[derive(Clone, Copy)]
struct Call {
    identifier: u32,
    length: u32,
    /// Since the journal's `began`.
    until: u32,
}

#[derive(Default)]
pub(super) struct Journal {
    calls: Vec<Call>,
    /// The log's time at which the present period began, and how many calls have ended in it.
    began: Duration,
    ended: u32,
    /// For how many periods reports wait, the present one included, unless one is busy throughout.
    periods_left: u8,
}

impl Journal {
    /// Whether reports wait in this period.
    #[inline]
    pub(super) fn is_open(&self) -> bool {
        self.periods_left > 0
    }

    /// Whether the period is over at `time`.
    #[inline]
    pub(super) fn is_due(&self, time: Duration) -> bool {
        time >= self.began + LONGEST_WAIT || self.calls.len() >= CAPACITY
    }

    /// Takes a call that has ended. If it returns false, the caller reports it.
    #[inline]
    pub(super) fn note(&mut self, identifier: usize, length: Duration, until: Duration) -> bool {
        self.ended = self.ended.saturating_add(1);
        let small = |time: Duration| u32::try_from(time.as_nanos()).ok();
        if self.is_open()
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

    /// Reports all that waits, the counts of channels included.
    #[inline]
    pub(super) fn report(&mut self, dataflows: &mut Dataflows, clock: LogClock) {
        if self.is_open() {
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

    /// Begins the next period, once all has been reported. Reports wait only after a whole busy one, so
    /// a program that works in short bursts has nothing waiting when it goes silent between them.
    pub(super) fn turn(&mut self, time: Duration, items: usize) {
        let is_unbroken = time < self.began + 2 * LONGEST_WAIT;
        self.periods_left = match is_unbroken {
            true if self.ended >= BUSY && items >= LARGE => 2,
            true => 0,
            // One break is forgiven, since any thread can lose its core for a while.
            false => self.periods_left.saturating_sub(1),
        };
        (self.began, self.ended) = (time, 0);
    }
}
