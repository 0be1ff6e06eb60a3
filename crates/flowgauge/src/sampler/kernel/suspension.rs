//! Notices that the whole process was suspended: by `SIGSTOP`, a frozen cgroup, a debugger or a paused machine.
//!
//! The sampler then wakes late. So it does on a crowded machine, but there the kernel counts the delay as a
//! wait for a core. Only time that passed with the sampler neither running, nor waiting for a core, nor in
//! the sleep that it asked for, and with the other threads using no processor time, is a suspension.

use std::ops::Range;
use std::time::Duration;

use flowgauge_probe::{Clock, process_cpu_nanos};

use super::{cores, threads};
use crate::types::nanos;

/// The sampler's longest sleep while a run is live. When in that sleep a suspension began is not known, so
/// its length is off by half of this at most.
const LONGEST_SLEEP: Duration = Duration::from_millis(100);
/// A shorter delay can have other causes, such as a cgroup that is throttled.
const SHORTEST_NANOS: u64 = 400_000_000;
/// How old the totals may be against which a delay is explained. Reading them costs some microseconds.
const TOTALS_EVERY_NANOS: u64 = 1_000_000_000;

/// In nanoseconds.
#[derive(Clone, Copy)]
struct Totals {
    at: u64,
    /// The sampler's time on a core and waiting for one.
    sampler: u64,
    process_cpu: u64,
}

impl Totals {
    fn read(at: u64) -> Option<Self> {
        let own = threads::own_schedstat()?;
        Some(Self {
            at,
            sampler: own.on_core + own.core_wait,
            process_cpu: process_cpu_nanos()?,
        })
    }
}

pub(crate) struct SuspensionDetector {
    clock: Clock,
    checked_at: u64,
    /// `None` where the kernel does not tell. Nothing is then taken for a suspension.
    totals: Option<Totals>,
}

impl SuspensionDetector {
    /// Call this, and all else, on the sampler's thread.
    pub(crate) fn new() -> Self {
        let clock = Clock::real();
        let checked_at = clock.now();
        Self {
            clock,
            checked_at,
            totals: Totals::read(checked_at),
        }
    }

    /// `wanted`, or less if a suspension could hide in so long a sleep.
    pub(crate) fn limit(&self, wanted: Duration) -> Duration {
        self.totals.map_or(wanted, |_| wanted.min(LONGEST_SLEEP))
    }

    /// Returns the suspension since the last call, on the real clock. The sampler has asked for `sleep` meanwhile.
    pub(crate) fn check(&mut self, sleep: Duration) -> Option<Range<u64>> {
        let now = self.clock.now();
        let since = std::mem::replace(&mut self.checked_at, now);
        let is_late = now.saturating_sub(since).saturating_sub(nanos(sleep)) >= SHORTEST_NANOS;
        let before = self.totals?;
        if !is_late && now.saturating_sub(before.at) < TOTALS_EVERY_NANOS {
            return None;
        }
        let after = Totals::read(now)?;
        self.totals = Some(after);
        let cores = is_late.then(cores::of_process)??.len() as u64;
        suspension(since, nanos(sleep), before, after, cores)
    }
}

fn suspension(
    since: u64,
    sleep: u64,
    before: Totals,
    after: Totals,
    cores: u64,
) -> Option<Range<u64>> {
    let end = after
        .at
        .saturating_sub(after.sampler.saturating_sub(before.sampler));
    let certain = end
        .checked_sub(since + sleep)
        .filter(|&certain| certain >= SHORTEST_NANOS)?;
    // More processor time than fits into the rest means that only the sampler was held up.
    let rest = after.at.saturating_sub(before.at).saturating_sub(certain) + nanos(LONGEST_SLEEP);
    (after.process_cpu.saturating_sub(before.process_cpu) <= rest.saturating_mul(cores))
        .then_some(since + sleep / 2..end)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The sampler went to sleep for 100 ms at 1 s, and has woken at 11 s, on two cores.
    fn after(sampler: u64, process_cpu: u64) -> Option<Range<u64>> {
        const MILLI: u64 = 1_000_000;
        let totals = |at, sampler, cpu| Totals {
            at: at * MILLI,
            sampler: sampler * MILLI,
            process_cpu: cpu * MILLI,
        };
        let found = suspension(
            1000 * MILLI,
            100 * MILLI,
            totals(500, 0, 0),
            totals(11_000, sampler, process_cpu),
            2,
        )?;
        Some(found.start / MILLI..found.end / MILLI)
    }

    #[test]
    fn a_delay_that_nothing_explains_is_a_suspension() {
        assert_eq!(after(20, 1100), Some(1050..10_980));
    }

    #[test]
    fn a_sampler_that_waited_for_a_core_is_only_late() {
        assert_eq!(after(9800, 0), None);
    }

    #[test]
    fn a_sampler_that_was_held_up_while_workers_ran_is_only_late() {
        assert_eq!(after(20, 10_000), None);
    }
}
