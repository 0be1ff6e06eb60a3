//! Counts refused sends, and tells a message that is dropped from one that is tried again.
//!
//! A worker's refusals on one link form a *streak*, which ends in one of two ways:
//!
//! - The worker sends on that link. It was trying again, and has dropped nothing.
//! - The worker goes back to its input, or ends. It has given up on the streak's messages.
//!
//! Sends and takes must therefore be seen while a streak is open, and only then. So a refusal turns off
//! the thread's [`fast_path`], and the slow path calls [`message_passed`].

use flowgauge_probe::{Side, fast_path};

use super::{ChannelCore, WorkerCore, stack};
use crate::types::{Activity, limits::STREAKS};

/// Refusals that follow each other sooner than this are of distinct messages. After a longer pause, the
/// sender is taken to have backed off and tried the same message again. No sleep is this short.
const BACK_OFF_NANOS: u64 = 50_000;
/// Refusals that go on for this long without a pause are a spin on one message, and not a burst.
const LONGEST_BURST_NANOS: u64 = 100_000_000;
/// After this many sends on other links a streak is forgotten, so that the fast path comes back.
const OTHER_SENDS: u32 = 1000;

struct Streak {
    link: u32,
    /// The channel of the first refusal. A refusal on another channel of the link is taken for a second
    /// try with the same message.
    channel: u32,
    /// The distinct messages that have been refused.
    messages: u64,
    first_at: u64,
    last_at: u64,
    other_sends: u32,
}

/// One worker's open streaks.
#[derive(Default)]
pub(super) struct Streaks {
    open: Vec<Streak>,
    /// The worker's `input_mark` when they began.
    input_mark: u64,
}

impl Streaks {
    #[inline(always)]
    pub(super) fn are_open(&self) -> bool {
        !self.open.is_empty()
    }
}

/// A send on `channel` has failed because it was full.
///
/// A sender that is not a worker shows no sign of going back to its input, so it drops nothing.
#[cold]
pub(crate) fn refused(channel: &ChannelCore) {
    channel.count_refused();
    stack::with_current(|core| {
        if core.run_tag() == channel.id.run {
            core.add_refusal(channel);
        }
    });
}

/// A message has been sent on `channel`, or taken from it.
#[inline(always)]
pub(crate) fn message_passed(channel: &ChannelCore, side: Side) {
    if fast_path::is_disabled() {
        update(|core| match side {
            Side::Sender => core.end_streak_by_send(channel),
            Side::Receiver => core.give_up_streaks(),
        });
    }
}

/// The current worker has asked for something that it waits for in `activity`, whether or not it had
/// to wait.
#[inline(always)]
pub(crate) fn asked_for(activity: Activity<'_>) {
    if fast_path::is_disabled() && activity.packed.is_starved() {
        update(WorkerCore::give_up_streaks);
    }
}

/// Changes the current worker's streaks, and brings the fast path back once the thread has none open.
#[cold]
#[inline(never)]
fn update(change: impl FnOnce(&mut WorkerCore)) {
    let any_open = stack::with_current(|core| {
        change(core);
        core.and_outer().any(|core| core.streaks.are_open())
    });
    if any_open != Some(true) {
        fast_path::enable();
    }
}

impl WorkerCore {
    fn add_refusal(&mut self, channel: &ChannelCore) {
        self.give_up_after_input();
        let (link, position, now) = (channel.key.link, channel.id.position, self.now());
        let open = &mut self.streaks.open;
        if let Some(streak) = open.iter_mut().find(|streak| streak.link == link) {
            let is_burst = now.saturating_sub(streak.last_at) < BACK_OFF_NANOS;
            streak.messages += u64::from(is_burst && position == streak.channel);
            streak.last_at = now;
        } else if open.len() < STREAKS {
            open.push(Streak {
                link,
                channel: position,
                messages: 1,
                first_at: now,
                last_at: now,
                other_sends: 0,
            });
        }
        fast_path::disable();
    }

    fn end_streak_by_send(&mut self, channel: &ChannelCore) {
        self.give_up_after_input();
        let link = (channel.id.run == self.run_tag()).then_some(channel.key.link);
        self.streaks.open.retain_mut(|streak| {
            streak.other_sends += 1;
            Some(streak.link) != link && streak.other_sends < OTHER_SENDS
        });
    }

    /// Catches up on input that the worker has reported through hooks which do not look at streaks.
    fn give_up_after_input(&mut self) {
        let mark = self.row.writer.input_mark();
        if std::mem::replace(&mut self.streaks.input_mark, mark) != mark {
            self.give_up_streaks();
        }
    }

    /// Counts the messages of the open streaks as dropped.
    pub(super) fn give_up_streaks(&mut self) {
        for streak in self.streaks.open.drain(..) {
            let cell = self.run.channels.cell(Some(streak.channel));
            // A spin also ends when its receiver goes away, however soon that is.
            let is_spin = streak.last_at.saturating_sub(streak.first_at) > LONGEST_BURST_NANOS
                || cell.is_receiver_closed();
            cell.count_dropped(if is_spin { 1 } else { streak.messages });
        }
    }
}
