//! Splits a thread's time by what it was made of. Nothing here asks the kernel.
//!
//! The time on a core and the time waiting for one are exact, and what they leave is sleep. That sleep is
//! shared out in the proportions in which looks have found the thread asleep.

use flowgauge_proto::ThreadTimes;

use super::locks::Locks;
use crate::sampler::kernel::syscalls::Sleep;

/// The different sleeps that are kept for one thread between two samples.
const MAX_SLEEPS: usize = 16;

/// The sleeps in which a thread was found while its worker was in one state, each with its count.
#[derive(Default)]
pub(super) struct Sleeps {
    counts: Vec<(Sleep, u32)>,
    /// Whether a look has added to them since the last sample. If not, they are an earlier interval's,
    /// and stand in until the thread is found asleep again.
    is_fresh: bool,
}

impl Sleeps {
    pub(super) fn add(&mut self, mut sleep: Sleep) {
        if !std::mem::replace(&mut self.is_fresh, true) {
            self.counts.clear();
        }
        let position =
            |counts: &[(Sleep, u32)], sleep| counts.iter().position(|&(known, _)| known == sleep);
        // Only futexes come in any number. Past the limit they lose their address, and are still parked.
        if matches!(sleep, Sleep::Parked(_))
            && self.counts.len() >= MAX_SLEEPS
            && position(&self.counts, sleep).is_none()
        {
            sleep = Sleep::Parked(None);
        }
        match position(&self.counts, sleep) {
            Some(known) => self.counts[known].1 = self.counts[known].1.saturating_add(1),
            None => self.counts.push((sleep, 1)),
        }
    }

    pub(super) fn is_fresh(&self) -> bool {
        self.is_fresh
    }

    pub(super) fn fresh_futexes(&self) -> impl Iterator<Item = u64> {
        self.counts.iter().filter_map(|&(sleep, _)| match sleep {
            Sleep::Parked(address) if self.is_fresh => address,
            _ => None,
        })
    }

    pub(super) fn end_interval(&mut self) {
        self.is_fresh = false;
    }

    /// Each sleep with its part of `nanos`. The parts never sum to more.
    fn share(&self, nanos: u64) -> impl Iterator<Item = (Sleep, u64)> {
        let all: u128 = self
            .counts
            .iter()
            .map(|&(_, count)| u128::from(count))
            .sum();
        let part = move |count: u32| (u128::from(nanos) * u128::from(count) / all) as u64;
        self.counts
            .iter()
            .map(move |&(sleep, count)| (sleep, part(count)))
    }
}

/// One worker's time between two samples, in nanoseconds.
#[derive(Clone, Copy, Default)]
pub(super) struct Interval {
    /// As the worker's hooks say.
    pub(super) busy: u64,
    pub(super) awaiting: u64,
    /// As the kernel says of its thread.
    pub(super) on_core: u64,
    pub(super) core_wait: u64,
}

impl Interval {
    /// The time asleep while busy, and while awaiting. The kernel does not know in which state a thread
    /// ran, so running goes to the busy time first.
    pub(super) fn asleep(self) -> [u64; 2] {
        let running = self.on_core.saturating_add(self.core_wait);
        [
            self.busy.saturating_sub(running),
            self.awaiting
                .saturating_sub(running.saturating_sub(self.busy)),
        ]
    }
}

#[derive(Debug, Default, PartialEq)]
pub(super) struct Split {
    pub(super) parts: ThreadTimes,
    /// The busy time that was really a wait for another thread, and for the outside world.
    pub(super) to_awaiting: u64,
    pub(super) to_outside: u64,
    /// Awaiting time, by the position of an operator that shares the lock. An operator may repeat.
    pub(super) waited_for: Vec<(u32, u64)>,
}

impl Split {
    /// `sleeps` are those while busy, and those while awaiting.
    pub(super) fn of(
        interval: Interval,
        sleeps: &[Sleeps; 2],
        thread: u32,
        is_source: bool,
        locks: &Locks,
    ) -> Self {
        let mut split = Self::default();
        split.parts.computing_nanos = interval.on_core.min(interval.busy);
        split.parts.core_wait_nanos = interval
            .core_wait
            .min(interval.busy - split.parts.computing_nanos);
        let [busy, awaiting] = interval.asleep();
        for (sleep, nanos) in sleeps[0].share(busy) {
            match sleep {
                Sleep::Parked(address) => {
                    split.to_awaiting += nanos;
                    split.add_parked(address, nanos, thread, locks);
                }
                Sleep::Receive if is_source => split.to_outside += nanos,
                Sleep::Receive | Sleep::Send => split.parts.network_nanos += nanos,
                Sleep::Timer => split.parts.sleeping_nanos += nanos,
                Sleep::Disk => split.parts.disk_nanos += nanos,
                Sleep::Other => {}
            }
        }
        for (sleep, nanos) in sleeps[1].share(awaiting) {
            if let Sleep::Parked(address) = sleep {
                split.add_parked(address, nanos, thread, locks);
            }
        }
        split
    }

    fn add_parked(&mut self, address: Option<u64>, nanos: u64, thread: u32, locks: &Locks) {
        let rivals = address.map_or_else(Vec::new, |address| locks.rivals(address, thread));
        match nanos.checked_div(rivals.len() as u64) {
            Some(each) => self
                .waited_for
                .extend(rivals.into_iter().map(|operator| (operator, each))),
            None => self.parts.parked_nanos += nanos,
        }
    }
}
