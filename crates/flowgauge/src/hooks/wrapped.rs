//! A blocking call on a channel that the user keeps.
//!
//! Such a call cannot be tried first, so it is published as a wait from its start. When it returns, the
//! wait is taken back if the call was too short to have waited.

use std::cell::Cell;

use flowgauge_probe::{PackedActivity, Side, WaitReading};

use super::ChannelCore;
use super::stack::{self, WorkerId};
use crate::types::Activity;

/// A call that returns sooner than this has only moved its message.
const SHORTEST_WAIT_NANOS: u64 = 2_000;
/// The same for a call that wakes a thread at the other end, which takes a system call.
const LONGEST_WAKE_NANOS: u64 = 100_000;
/// Looking at the other end as a call begins costs a cache miss. So a thread does it only for this many
/// calls after one that did more than move its message.
const WATCHFUL_CALLS: u8 = 16;

thread_local! {
    /// How many of those calls are left.
    static WATCHFUL: Cell<u8> = const { Cell::new(0) };
}

/// Lasts as long as the call.
pub(crate) struct Call<'a> {
    channel: &'a ChannelCore,
    side: Side,
    since: u64,
    /// The other end's waits when the call began.
    other_end: Option<WaitReading>,
    /// The calling worker, and what it was doing. `None` on a thread that is no worker.
    worker: Option<(WorkerId, PackedActivity)>,
}

impl<'a> Call<'a> {
    #[inline]
    pub(crate) fn begin(channel: &'a ChannelCore, side: Side, wait: Activity<'_>) -> Self {
        let since = channel.now();
        let worker = stack::with_current(|core| {
            // A worker of another run has another clock.
            (core.run_tag() == channel.id.run).then(|| {
                let before = core.activity();
                core.set_at(wait, since);
                (WorkerId::of(core), before)
            })
        });
        let worker = worker.flatten();
        if worker.is_none() {
            channel.borrow_cell().begin_anonymous_wait(side, since);
        }
        Self {
            channel,
            side,
            since,
            other_end: (WATCHFUL.get() > 0).then(|| read_other_end(channel, side, since)),
            worker,
        }
    }

    /// Whether the call, which took `length` nanoseconds, has waited for the other end.
    fn has_waited(&self, length: u64) -> bool {
        match length {
            ..SHORTEST_WAIT_NANOS => false,
            LONGEST_WAKE_NANOS.. => true,
            _ => !self.has_woken_other_end(),
        }
    }

    /// A thread that this call has woken is still in the call in which it was when this one began.
    fn has_woken_other_end(&self) -> bool {
        let now = read_other_end(self.channel, self.side, self.since);
        now.waiters > 0 && self.other_end.is_none_or(|before| before == now)
    }
}

/// Two readings for the same moment `at` are equal if no call has begun or ended between them.
fn read_other_end(channel: &ChannelCore, side: Side, at: u64) -> WaitReading {
    let other = match side {
        Side::Sender => Side::Receiver,
        Side::Receiver => Side::Sender,
    };
    channel.borrow_cell().waits(other).read(at, 0)
}

impl Drop for Call<'_> {
    #[inline]
    fn drop(&mut self) {
        let (cell, now) = (self.channel.borrow_cell(), self.channel.now());
        let length = now.saturating_sub(self.since);
        WATCHFUL.set(match length {
            ..SHORTEST_WAIT_NANOS => WATCHFUL.get().saturating_sub(1),
            _ => WATCHFUL_CALLS,
        });
        match (self.worker, self.has_waited(length)) {
            (None, true) => cell.end_anonymous_wait(self.side, self.since, now),
            (None, false) => cell.cancel_anonymous_wait(self.side, self.since),
            (Some((worker, before)), has_waited) => {
                stack::with_worker(worker, |core| match has_waited {
                    true => core.change(before, now),
                    false => core.cancel_wait(before),
                });
            }
        }
    }
}
