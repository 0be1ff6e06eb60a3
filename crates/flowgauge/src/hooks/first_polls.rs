//! Watches the first polls of an operator's first tasks, for the way in which data flows.
//!
//! A wake does not say whether it brought a message or made room for one. But channels begin empty. So a
//! task that waits before it has done any work, and works once it is woken, has been given its input.

use flowgauge_probe::ActivityKind;

use super::WorkerCore;
use crate::sampler::FirstWake;

/// A poll, or a wait that no worker ends, counts as work from this length on. Handing a message over
/// takes far less.
const WORK_NANOS: u64 = 500_000;
/// After this many polls, a task counts as having worked.
const WATCHED_POLLS: u8 = 6;
const WATCHED_TASKS: u32 = 16;

#[derive(Default)]
pub(super) struct FirstPolls {
    /// How many have begun, and when the latest did.
    polls: u8,
    began: u64,
    first_length: u64,
    /// How the first wait ended, if a worker ended it before any work was done.
    first_wake: Option<FirstWake>,
    /// The polls after the first that were far longer than it.
    long_polls: u8,
}

impl FirstPolls {
    /// `None` unless `core` is one of its operator's first tasks.
    #[inline]
    pub(super) fn of(core: &WorkerCore) -> Option<Box<Self>> {
        (core.row.index < WATCHED_TASKS && !core.row.writer.is_successor()).then(Box::default)
    }

    /// Call it just before each poll. `wake` is the worker that has ended the last wait, if one did.
    /// Returns whether to go on watching.
    pub(super) fn note(&mut self, core: &mut WorkerCore, wake: Option<FirstWake>) -> bool {
        let (now, ended) = (core.now(), core.row.writer.since());
        let length = ended.saturating_sub(std::mem::replace(&mut self.began, now));
        self.polls += 1;
        if self.polls == 1 {
            core.has_worked = false;
            return true;
        }
        let waited = (core.row.writer.woken()).map_or(0, |woken| woken.saturating_sub(ended));
        let is_own_wait = matches!(
            core.activity().kind(),
            ActivityKind::Awaiting | ActivityKind::StarvedOutside
        );
        let has_awaited_work = is_own_wait && wake.is_none() && waited >= WORK_NANOS;
        if self.polls == 2 {
            self.first_length = length;
            self.first_wake = wake
                .filter(|wake| length < WORK_NANOS && Some(wake.waker) != core.operator.position);
            if let Some(wake) = self.first_wake {
                core.operator.first_wake.set(wake);
            }
        } else if let Some(wake) = self.first_wake {
            // One long poll may only have lost its core for a while.
            self.long_polls += u8::from(length >= WORK_NANOS.max(10 * self.first_length));
            if self.polls == 3 && has_awaited_work || self.long_polls == 2 {
                core.operator.first_wake.set_worked(wake.waker);
            }
        }
        let is_done = self.polls == WATCHED_POLLS;
        core.has_worked |= has_awaited_work || length >= WORK_NANOS || is_done;
        !is_done
    }
}

impl WorkerCore {
    /// Whether it has done any work by `now`, as opposed to only passing messages.
    pub(super) fn has_worked_by(&self, now: u64) -> bool {
        self.has_worked || now.saturating_sub(self.row.writer.since()) >= WORK_NANOS
    }
}
