//! Times the polls of a task, and the way from its wake to its next poll.

use std::task::{Context, Poll, Waker};

use flowgauge_probe::{Lifecycle, PackedActivity, Relay, ThreadSlot};

use super::first_polls::FirstPolls;
use super::relay::WakeRecorder;
use super::stack::{self, Frame};
use super::waker::{DropBegin, DropEnd, join};
use super::worker::{AWAITING, RUNNABLE};
use super::{WorkerCore, pool};

/// It must be dropped just after the task's future.
pub(crate) struct TaskProbe {
    _drop_end: DropEnd,
    /// The thread of the latest poll.
    thread: Option<ThreadSlot>,
    first_polls: Option<Box<FirstPolls>>,
    /// Whether its polls follow each other so fast that the next may go untimed.
    is_rapid: bool,
    /// The frame of the latest poll.
    frame: Frame,
    task: Task,
}

/// Ends its worker when it is dropped.
struct Task {
    /// `None` until the first poll.
    relay: Option<Relay<WakeRecorder>>,
    /// `None` during a poll, when the worker is on the thread's stack.
    core: Option<Box<WorkerCore>>,
}

impl Task {
    /// Call it before the first poll. The task takes over the relay of the worker's last task, if there is one.
    #[inline(always)]
    fn expect_wakes(&mut self) {
        if let Some(core) = &mut self.core {
            core.row.writer.expect_wakes();
            let spare = core.spare_relay.take();
            self.relay = spare.inspect(|relay| relay.hook().set_alive(true));
        }
    }

    /// Whether it has a relay that leads to `task`, or could be made to.
    #[inline(always)]
    fn leads_to(&mut self, task: &Waker) -> bool {
        self.relay.as_mut().is_some_and(|relay| relay.lead_to(task))
    }

    /// Stops recording wakes. If no clone of the waker is left, the worker keeps the relay for its next use.
    #[inline(always)]
    fn retire_relay(&mut self) {
        let Some(relay) = self.relay.take() else {
            return;
        };
        relay.hook().set_alive(false);
        if !relay.has_clones()
            && let Some(core) = &mut self.core
        {
            core.spare_relay = Some(relay);
        }
    }

    #[inline(never)]
    fn end(&mut self) {
        self.retire_relay();
        if let Some(core) = self.core.take() {
            core.end();
        }
    }
}

impl Drop for Task {
    #[inline]
    fn drop(&mut self) {
        if self.core.is_some() || self.relay.is_some() {
            self.end();
        }
    }
}

/// Ends the step of a poll that panics.
struct Unwinding<'a>(&'a Frame, &'a mut Option<Box<WorkerCore>>);

impl Drop for Unwinding<'_> {
    fn drop(&mut self) {
        self.0
            .leave(self.1, |core, now| end_poll(core, now, Some(RUNNABLE)));
    }
}

impl TaskProbe {
    /// The probe is built where it will stay. Copying it just after its small fields were written would stall.
    #[inline(always)]
    pub(crate) fn new(mut core: Option<Box<WorkerCore>>) -> Self {
        let first_polls = core.as_deref_mut().and_then(become_task);
        Self::from_parts(core, first_polls)
    }

    #[inline(always)]
    fn from_parts(core: Option<Box<WorkerCore>>, first_polls: Option<Box<FirstPolls>>) -> Self {
        Self {
            _drop_end: DropEnd,
            thread: None,
            first_polls,
            is_rapid: false,
            frame: Frame::NONE,
            task: Task { relay: None, core },
        }
    }

    /// The value that must be dropped just before the task's future.
    #[inline]
    pub(crate) fn drop_begin(&self) -> DropBegin {
        DropBegin(self.task.core.as_ref().and_then(|core| core.operator_id()))
    }

    /// This is all that is compiled for each type of future.
    #[inline]
    pub(crate) fn poll<T>(
        &mut self,
        context: &mut Context<'_>,
        poll: impl FnOnce(&mut Context<'_>) -> Poll<T>,
    ) -> Poll<T> {
        let result = self.step(context, poll);
        match result {
            Poll::Ready(_) => self.complete(),
            Poll::Pending if self.is_rapid && self.pend_untimed() => {}
            Poll::Pending => self.pend(context.waker()),
        }
        result
    }

    /// Begins a step and makes the poll. The caller ends the step.
    #[inline(always)]
    fn step<T>(
        &mut self,
        context: &mut Context<'_>,
        poll: impl FnOnce(&mut Context<'_>) -> T,
    ) -> T {
        if !(self.is_rapid && self.begin_untimed(context.waker())) {
            self.begin(context.waker());
        }
        let unwinding = Unwinding(&self.frame, &mut self.task.core);
        let result = Relay::lend(self.task.relay.as_ref(), context.waker(), poll);
        std::mem::forget(unwinding);
        result
    }

    /// Begins a poll without reading the clock, if nothing about it differs from the poll before.
    fn begin_untimed(&mut self, task: &Waker) -> bool {
        self.task.leads_to(task)
            && self.thread == pool::slot()
            && stack::enter_alone_if(&mut self.task.core, |core| {
                let begins = !core.streaks.are_open()
                    && !core.records.has_one_in_hand()
                    && core.row.writer.begin_untimed_poll(&core.clock);
                if begins {
                    core.pending.begin_poll(&core.row.writer, false);
                }
                begins
            })
    }

    /// Ends such a poll without reading the clock, if no future has said what it waits on.
    fn pend_untimed(&mut self) -> bool {
        #[cfg(feature = "tokio")]
        if !tokio::task::coop::has_budget_remaining() {
            return false;
        }
        stack::leave_alone_if(&self.frame, &mut self.task.core, |core| {
            let next = core.row.writer.woken().map_or(AWAITING, |_| RUNNABLE);
            let ends =
                !core.pending.has_reasons() && core.row.writer.end_untimed_poll(next, &core.clock);
            if ends {
                core.pending.end_poll();
            }
            ends
        })
    }

    fn begin(&mut self, task: &Waker) {
        self.is_rapid = false;
        if self.first_polls.is_some() {
            self.watch_first_polls();
        }
        let is_first = self.task.relay.is_none();
        if is_first {
            self.task.expect_wakes();
        }
        if !self.task.leads_to(task) {
            self.replace_relay(task);
        }
        // The thread of a first poll may have no slot yet.
        if is_first || self.thread != pool::slot() {
            self.report_thread();
        }
        let by_slots_alone =
            (self.task.relay.as_ref()).is_some_and(|relay| relay.hook().is_woken_by_slots_alone());
        self.frame = Frame::enter_with(&mut self.task.core, |core, now| {
            core.row.writer.settle(now);
            if core.activity().has_target() {
                end_named_wait(core, now);
            }
            core.pending.begin_poll(&core.row.writer, by_slots_alone);
            core.row.writer.begin_poll(now);
        });
    }

    #[cold]
    fn watch_first_polls(&mut self) {
        let wake = (self.task.relay.as_ref()).and_then(|relay| relay.hook().take_last_wake());
        let core = self.task.core.as_deref_mut();
        (self.first_polls).take_if(|polls| !core.is_some_and(|core| polls.note(core, wake)));
    }

    /// A worker on a lane shares that lane, and so is in no pool.
    #[inline(always)]
    fn report_thread(&mut self) {
        self.thread = pool::claim_slot();
        if let (Some(core), Some(thread)) = (&self.task.core, self.thread)
            && core.lane.is_none()
        {
            core.operator.poll_threads.insert(thread);
        }
    }

    /// Gives the task a new relay, which leads to `task`. A task that has ended gets none.
    #[cold]
    fn replace_relay(&mut self, task: &Waker) {
        self.task.retire_relay();
        self.task.relay = (self.task.core.as_deref())
            .map(|core| WakeRecorder::relay(core, self.first_polls.is_some()));
        self.task.leads_to(task);
    }

    #[cfg_attr(not(feature = "tokio"), expect(unused_variables))]
    fn pend(&mut self, task: &Waker) {
        #[cfg(feature = "tokio")]
        if !tokio::task::coop::has_budget_remaining() {
            self.report_yield(task);
        }
        self.frame.leave(&mut self.task.core, |core, now| {
            end_poll(core, now, core.row.writer.woken().map(|_| RUNNABLE))
        });
        self.count_timed_poll();
    }

    #[inline(always)]
    fn count_timed_poll(&mut self) {
        if let Some(core) = &mut self.task.core {
            self.is_rapid = core.row.writer.count_timed_poll(&core.clock);
        }
    }

    /// The poll's step ends with the worker, in one write.
    fn complete(&mut self) {
        let mut ended_at = 0;
        self.frame.leave(&mut self.task.core, |core, now| {
            core.row.writer.settle(now);
            core.pending.end_poll();
            ended_at = now;
            None
        });
        self.task.retire_relay();
        if let Some(mut core) = self.task.core.take() {
            core.outcome = Lifecycle::Completed;
            join::expect(&core, ended_at);
            core.end_at(ended_at);
        }
    }

    /// Reports the task as runnable if it has only yielded for tokio's cooperative budget.
    ///
    /// flowgauge's own channels report such a yield themselves. Other futures do not: a socket that is
    /// marked as the outside world, or a `tokio::select!` that polls no branch because the budget is
    /// spent.
    #[cfg(feature = "tokio")]
    #[cold]
    fn report_yield(&mut self, task: &Waker) {
        let explained = stack::with_current(|core| core.pending.explains_pending());
        if explained == Some(false)
            && Relay::lend(self.task.relay.as_ref(), task, yields_for_budget)
        {
            super::WaitReason::for_whole_poll(crate::Activity::RUNNABLE);
        }
    }
}

#[cfg(feature = "stream")]
impl TaskProbe {
    /// A consumer may stop at any item, so a stream that is dropped has not been killed.
    pub(crate) fn for_stream(core: Option<Box<WorkerCore>>) -> Self {
        Self::from_parts(core, None)
    }

    /// Polls a stream. `after_item` counts an item, and says what the worker does until its next poll.
    #[inline]
    pub(crate) fn poll_next<T>(
        &mut self,
        context: &mut Context<'_>,
        poll: impl FnOnce(&mut Context<'_>) -> Poll<Option<T>>,
        after_item: impl FnOnce() -> PackedActivity,
    ) -> Poll<Option<T>> {
        self.set_alive(true);
        let result = self.step(context, poll);
        match result {
            Poll::Ready(Some(_)) => {
                self.set_alive(false);
                let next = after_item();
                self.frame.leave(&mut self.task.core, |core, now| {
                    core.row.writer.forget_wake();
                    end_poll(core, now, Some(next))
                });
                self.count_timed_poll();
            }
            Poll::Ready(None) => self.complete(),
            Poll::Pending if self.is_rapid && self.pend_untimed() => {}
            Poll::Pending => self.pend(context.waker()),
        }
        result
    }

    fn set_alive(&self, alive: bool) {
        if let Some(relay) = &self.task.relay {
            relay.hook().set_alive(alive);
        }
    }
}

/// Prepares the worker of a new task. Returns the watch on its first polls, if it gets one.
fn become_task(core: &mut WorkerCore) -> Option<Box<FirstPolls>> {
    core.outcome = Lifecycle::Killed;
    let parent = stack::with_current(|parent| parent.operator_id()).flatten();
    if let Some(parent) = parent.filter(|parent| parent.run == core.run_tag()) {
        core.operator.set_started_by(parent.position);
    }
    FirstPolls::of(core)
}

/// Returns what the task does after a poll that ends at `now`: `next` if that is known, or else the wait
/// that its futures have reported.
#[inline(always)]
fn end_poll(
    core: &mut WorkerCore,
    now: u64,
    next: Option<PackedActivity>,
) -> Option<PackedActivity> {
    core.row.writer.settle(now);
    core.pending.end_poll();
    next.or_else(|| Some(core.after_poll(now)))
}

/// Stops the wait clocks of the channels or the port that the task waited on. They stop at the wake if
/// there was one, and otherwise at `now`.
#[inline(never)]
fn end_named_wait(core: &mut WorkerCore, now: u64) {
    let woken = core.row.writer.woken().map_or(now, |woken| woken.min(now));
    core.change(RUNNABLE, woken);
}

/// Whether the task has used up its budget, so that tokio will poll it again by itself.
///
/// Asking tokio makes that certain. Where the budget has already stopped a future it changes
/// nothing, and otherwise it costs the task one more poll, which then finds what it really waits on.
#[cfg(feature = "tokio")]
#[inline]
pub(crate) fn yields_for_budget(context: &mut Context<'_>) -> bool {
    use tokio::task::coop;
    !coop::has_budget_remaining() && coop::poll_proceed(context).is_pending()
}
