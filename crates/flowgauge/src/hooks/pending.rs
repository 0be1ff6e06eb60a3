//! What a task waits on after a poll that returns `Pending`.
//!
//! During the poll, each future that is pending may report a [`WaitReason`]. When the poll ends, the
//! reasons are combined into the worker's next activity.
//!
//! A `select!` does not drop a stream whose branch has lost. So a stream's wait for input is also over if the task
//! then takes a message, and goes on to await something that is no input. A `zip` takes one input while it waits
//! for another, but awaits nothing after it.

use std::cell::Cell;
use std::ops::Range;

use flowgauge_probe::{ActivityKind, PackedActivity, Target, WorkerWriter};

use super::WorkerCore;
use super::stack::{self, WorkerId};
use super::worker::{AWAITING, unnamed};
use crate::types::{Activity, limits::WAIT_REASONS};

thread_local! {
    /// Whether a future that is no input has begun to wait, since the last take or wait for input.
    static AWAITS_OTHER: Cell<bool> = const { Cell::new(false) };
}

/// A future of the task that this thread polls has kept the waker. An input does so before it reports.
#[inline]
pub(super) fn waker_kept() {
    AWAITS_OTHER.set(true);
}

#[derive(Default)]
pub(super) struct Pending {
    /// Counts the beginnings and ends of polls, so it is odd during one.
    poll: u32,
    /// The wait that slots ended before this poll, if it named nothing and no slot has charged it yet.
    pub(super) last_wait: Option<(u64, u64)>,
    /// `None` where a reason has been withdrawn. The last entry is never `None`.
    reasons: Vec<Option<PackedActivity>>,
    /// Which of the first 64 are waits of streams, and which of those came before the last take in this poll.
    of_streams: u64,
    before_take: u64,
    /// A buffer that [`WorkerCore::after_poll`] reuses.
    channels: Vec<u32>,
}

/// Of several reasons, the one with the highest rank best explains why the task does not go on.
fn rank(packed: PackedActivity) -> u8 {
    match packed.kind() {
        ActivityKind::Runnable => 6,
        ActivityKind::Paused => 5,
        ActivityKind::Blocked => 4,
        ActivityKind::StarvedAny => 3,
        ActivityKind::StarvedNamed => 2,
        ActivityKind::StarvedOutside => 1,
        _ => 0,
    }
}

/// 0 past the first 64.
fn bit(index: usize) -> u64 {
    1_u64.unbounded_shl(index as u32)
}

impl Pending {
    fn is_polling(&self) -> bool {
        !self.poll.is_multiple_of(2)
    }

    #[inline(always)]
    pub(super) fn begin_poll(&mut self, writer: &WorkerWriter, woken_by_slots: bool) {
        let is_for_slot = woken_by_slots && writer.activity() == AWAITING;
        self.last_wait =
            (writer.woken().filter(|_| is_for_slot)).map(|woken| (writer.since(), woken));
        self.poll = self.poll.wrapping_add(1);
        self.reasons.clear();
        (self.of_streams, self.before_take) = (0, 0);
    }

    /// The worker has taken a message. The first take after a stream's wait is always told.
    pub(super) fn taken(&mut self) {
        if self.is_polling() {
            self.before_take = self.of_streams;
            AWAITS_OTHER.set(false);
        }
    }

    #[inline(always)]
    pub(super) fn end_poll(&mut self) {
        self.poll = self.poll.wrapping_add(1);
    }

    /// Whether a future has said in this poll what it waits on.
    #[inline(always)]
    pub(super) fn has_reasons(&self) -> bool {
        !self.reasons.is_empty()
    }

    /// Whether one of flowgauge's channels has reported a wait, or a yield for tokio's budget, in this
    /// poll.
    #[cfg(feature = "tokio")]
    pub(super) fn explains_pending(&self) -> bool {
        let mut reasons = self.reasons.iter().flatten();
        reasons.any(|reason| match reason.kind() {
            ActivityKind::Runnable => true,
            ActivityKind::Awaiting => false,
            _ => reason.has_target(),
        })
    }

    fn report(&mut self, activity: Activity<'_>, run: u32) -> Range<u16> {
        let (first, packed) = (self.reasons.len(), activity.packed);
        AWAITS_OTHER.set(!(packed.is_starved() && packed.has_target()));
        let on = |position| Some(PackedActivity::on(packed.kind(), Target::Channel(position)));
        match packed.target() {
            Target::Several => {
                let own = activity.several.iter().filter(|channel| channel.run == run);
                self.reasons.extend(own.map(|channel| on(channel.position)));
            }
            Target::Channel(_) if activity.run != run => {}
            _ => self.reasons.push(Some(packed)),
        }
        if self.reasons.len() == first {
            self.reasons.push(Some(unnamed(packed)));
        }
        self.reasons.truncate(WAIT_REASONS);
        first as u16..self.reasons.len() as u16
    }

    fn withdraw(&mut self, indexes: Range<u16>) {
        self.of_streams &= !bit(indexes.start.into());
        self.before_take &= self.of_streams;
        let indexes = usize::from(indexes.start)..usize::from(indexes.end);
        self.reasons.get_mut(indexes).unwrap_or_default().fill(None);
        while self.reasons.pop_if(|reason| reason.is_none()).is_some() {}
    }
}

/// One future's report of what it waits on. Dropping it within the same poll withdraws the report, as
/// when a `select!` drops the branches that lost and the task goes on to wait for something else.
pub(crate) struct WaitReason {
    worker: WorkerId,
    poll: u32,
    indexes: Range<u16>,
}

impl WaitReason {
    /// As [`new`](Self::new), for a caller with no future to keep the value in: it stands until the poll ends.
    #[inline]
    pub(crate) fn for_whole_poll(activity: Activity<'_>) {
        std::mem::forget(Self::new(activity));
    }

    /// Reports `activity` to the innermost task that is being polled. `None` if no task is.
    pub(crate) fn new(activity: Activity<'_>) -> Option<Self> {
        super::refusals::asked_for(activity);
        stack::with_current(|mut core| {
            while !core.pending.is_polling() {
                core = core.outer.as_deref_mut()?;
            }
            let run = core.run_tag();
            core.add_name(activity);
            Some(Self {
                worker: WorkerId::of(core),
                poll: core.pending.poll,
                indexes: core.pending.report(activity, run),
            })
        })?
    }

    /// Says that a stream has just reported it. A stream is not dropped when its branch loses.
    #[cfg(feature = "tokio")]
    pub(crate) fn set_of_stream(&self) {
        stack::with_worker(self.worker, |core| {
            core.pending.of_streams |= bit(self.indexes.start.into());
        });
        flowgauge_probe::fast_path::watch_takes(true);
    }
}

impl Drop for WaitReason {
    fn drop(&mut self) {
        stack::with_worker(self.worker, |core| {
            if core.pending.poll == self.poll {
                core.pending.withdraw(self.indexes.clone());
            }
        });
    }
}

impl WorkerCore {
    /// Whether this worker, or a worker below it on the stack, is a task that is being polled.
    pub(super) fn is_inside_poll(&self) -> bool {
        self.and_outer().any(|core| core.pending.is_polling())
    }

    /// What the task does after a poll that ends at `at` as pending.
    #[inline(always)]
    pub(super) fn after_poll(&mut self, at: u64) -> PackedActivity {
        match self.pending.reasons[..] {
            [] => AWAITING,
            [Some(only)] if self.pending.before_take == 0 => only,
            _ => self.combine_reasons(at),
        }
    }

    #[inline(never)]
    fn combine_reasons(&mut self, at: u64) -> PackedActivity {
        if AWAITS_OTHER.get() {
            let before_take = self.pending.before_take;
            for (index, reason) in self.pending.reasons.iter_mut().enumerate() {
                reason.take_if(|reason| reason.is_starved() && before_take & bit(index) != 0);
            }
        }
        let reasons = self.pending.reasons.iter().flatten().copied();
        let Some(top) = reasons.clone().max_by_key(|&reason| rank(reason)) else {
            return AWAITING;
        };
        let reasons = reasons.filter(|&reason| rank(reason) == rank(top));
        if rank(top) == 0 || reasons.clone().all(|reason| reason == top) {
            return top;
        }
        let mut channels = std::mem::take(&mut self.pending.channels);
        channels.clear();
        for reason in reasons {
            match reason.target() {
                Target::Channel(position) => channels.push(position),
                // A wait on a port and on something else has no single target.
                _ => return PackedActivity::plain(ActivityKind::StarvedAny),
            }
        }
        channels.sort_unstable();
        channels.dedup();
        let packed = self.name_several(top, channels.iter().copied(), at);
        self.pending.channels = channels;
        packed
    }
}
