//! Calls that have ended, and have not been reported yet.
//!
//! With thousands of operators, an operator's counters have left the processor's cache by its next
//! call, and reporting that call costs a tenth as much as making it. So a large and busy worker appends
//! its calls to a buffer, and later reports them for one group of neighbouring operators at a time. A
//! group's counters fit in the cache, and the processor fetches those of several operators at once, which
//! it could not if each operator's calls were reported together.

use std::time::Duration;

use super::Dataflows;
use super::clock::{LogClock, nanos};

/// The most buffered calls. They take 384 KiB.
const CAPACITY: usize = 1 << 15;
const GROUPS: usize = 64;
/// So many identifiers in a row are in one group.
const NEIGHBOURS: usize = 64;
/// The buffer is emptied this often, unless the worker goes silent.
pub(super) const PERIOD: Duration = Duration::from_millis(50);
/// With fewer operators and channels than this, all their counters stay in the cache.
const MIN_ITEMS: usize = 1024;
/// With fewer calls than this in [`PERIOD`], too little would be saved.
const MIN_CALLS: usize = 2000;

/// Times are in nanoseconds.
#[derive(Clone, Copy)]
struct Call {
    identifier: u32,
    length: u32,
    /// When the call ended, counted from the start of the period.
    until: u32,
}

pub(super) struct CallBuffer {
    /// Each group's calls, in the order in which they ended.
    groups: [Vec<Call>; GROUPS],
    /// The log's time at which the present period began, and how many calls have ended in it.
    began: u64,
    ended: usize,
    /// For how many more periods calls are buffered, the present period included. A busy period renews
    /// it.
    periods_left: u8,
}

impl CallBuffer {
    pub(super) fn new() -> Self {
        Self {
            groups: [const { Vec::new() }; GROUPS],
            began: 0,
            ended: 0,
            periods_left: 0,
        }
    }

    /// Whether calls are buffered in this period.
    #[inline]
    pub(super) fn is_buffering(&self) -> bool {
        self.periods_left > 0
    }

    /// Whether the period is over at `time`.
    #[inline]
    pub(super) fn is_due(&self, time: Duration) -> bool {
        nanos(time) >= self.began + nanos(PERIOD) || (self.is_buffering() && self.ended >= CAPACITY)
    }

    /// Buffers a call that has ended. Returns false if the caller must report the call itself.
    #[inline]
    pub(super) fn push(&mut self, identifier: usize, length: u64, until: u64) -> bool {
        self.ended += 1;
        let group = &mut self.groups[identifier / NEIGHBOURS % GROUPS];
        if self.periods_left > 0
            && let Ok(identifier) = u32::try_from(identifier)
            && let Ok(length) = u32::try_from(length)
            && let Ok(until) = u32::try_from(until.wrapping_sub(self.began))
        {
            group.push(Call {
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
        let began = clock.moment(Duration::from_nanos(self.began));
        let duration = |nanos: u32| Duration::from_nanos(nanos.into());
        for group in &mut self.groups {
            for call in group.drain(..) {
                if let Some(instance) = dataflows.instance(call.identifier as usize) {
                    let until = began + duration(call.until);
                    instance.worker().worked(duration(call.length), until);
                }
            }
            // Each group may in its turn have had most of the calls.
            group.shrink_to(2 * CAPACITY / GROUPS);
        }
    }

    /// Begins the next period. The buffer must be empty. Buffering starts only after a whole busy
    /// period, so a program that works in short bursts has nothing buffered when it goes silent between
    /// them.
    pub(super) fn next_period(&mut self, time: Duration, items: usize) {
        let is_unbroken = nanos(time) < self.began + 2 * nanos(PERIOD);
        self.periods_left = match is_unbroken {
            true if self.ended >= MIN_CALLS && items >= MIN_ITEMS => 2,
            true => 0,
            // One late period does not stop the buffering, since any thread can lose its core for a
            // while.
            false => self.periods_left.saturating_sub(1),
        };
        (self.began, self.ended) = (nanos(time), 0);
    }
}
