//! Times the polls of a task, and the way from its wake to its next poll.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll, Wake, Waker};

use flowgauge_probe::{Clock, Lifecycle, Slot, ThreadSlot, WorkerCell};

use super::first_polls::FirstPolls;
use super::stack::{self, Frame};
use super::waker::{self, DropBegin, DropEnd, Inner, OperatorId, join};
use super::worker::{OwnedWorker, RUNNABLE};
use super::{WorkerCore, pool};
use crate::sampler::{FirstWake, FirstWakeCell, OperatorCore};

/// The waker that a task's futures get. It records when a wake comes and from which operator, and
/// then wakes the real task.
struct RelayWaker {
    task: Waker,
    cell: Slot<WorkerCell>,
    clock: Clock,
    operator: Arc<OperatorCore>,
    run: u32,
    /// Cleared when the task ends, since its wakers can outlive it and its cell goes to another. Also
    /// cleared while a stream waits for its consumer, which no wake changes.
    alive: AtomicBool,
    /// Whether every wake since the task began to wait has come from a future in a slot.
    by_slots_alone: AtomicBool,
    /// The worker that ended the task's last wait, while its first polls are watched.
    last_wake: Option<FirstWakeCell>,
}

impl Wake for RelayWaker {
    fn wake(self: Arc<Self>) {
        join::forget();
        self.wake_by_ref();
    }

    fn wake_by_ref(self: &Arc<Self>) {
        let is_alive = self.alive.load(Ordering::Relaxed);
        let ended_wait = is_alive
            .then(|| self.cell.wake(|| self.clock.now()))
            .flatten();
        let by_slots_alone = waker::is_from_slot()
            && (ended_wait.is_some() || self.by_slots_alone.load(Ordering::Relaxed));
        self.by_slots_alone.store(by_slots_alone, Ordering::Relaxed);
        if let Some((since, now)) = ended_wait
            && let Some((waker, waker_had_worked)) = waker::current(self.operator.position, now)
            && let Some(waker) = waker.position_in(self.run)
        {
            self.operator.wakers.add(waker, now.saturating_sub(since));
            if let Some(last_wake) = &self.last_wake {
                last_wake.set(FirstWake {
                    waker,
                    waker_had_worked,
                    led_to_work: false,
                });
            }
        }
        let own = OperatorId::of(self.run, &self.operator).filter(|_| is_alive);
        waker::pass_on(own.map(Inner::Worker), &self.task);
        join::forget();
    }
}

/// The task's own two references to its relay: as the relay itself, and as a `Waker`.
struct RelayHandle(Arc<RelayWaker>, Waker);

impl RelayHandle {
    /// Whether anything else has a clone of the waker, and so could wake the task.
    #[inline(always)]
    fn is_shared(&self) -> bool {
        Arc::strong_count(&self.0) > 2
    }
}

impl Drop for RelayHandle {
    fn drop(&mut self) {
        self.0.alive.store(false, Ordering::Relaxed);
    }
}

/// It must be dropped just after the task's future.
pub(crate) struct TaskProbe {
    _drop_end: DropEnd,
    /// The thread of the latest poll.
    thread: Option<ThreadSlot>,
    relay: Option<RelayHandle>,
    first_polls: Option<Box<FirstPolls>>,
    /// The frame of the latest poll.
    frame: Frame,
    worker: OwnedWorker,
}

/// Ends the step of a poll that panics.
struct Unwinding<'a>(&'a mut TaskProbe);

impl Drop for Unwinding<'_> {
    fn drop(&mut self) {
        self.0.end_step();
    }
}

impl TaskProbe {
    pub(crate) fn new(mut core: Option<Box<WorkerCore>>) -> Self {
        if let Some(core) = &mut core {
            core.outcome = Lifecycle::Killed;
            let parent = stack::with_current(|parent| parent.operator_id()).flatten();
            if let Some(parent) = parent.filter(|parent| parent.run == core.run_tag()) {
                core.operator.set_started_by(parent.position);
            }
        }
        Self {
            _drop_end: DropEnd,
            first_polls: core.as_deref().and_then(FirstPolls::of),
            thread: None,
            relay: None,
            frame: Frame::NONE,
            worker: OwnedWorker { core },
        }
    }

    /// The value that must be dropped just before the task's future.
    pub(crate) fn drop_begin(&self) -> DropBegin {
        DropBegin(
            self.worker
                .core
                .as_ref()
                .and_then(|core| core.operator_id()),
        )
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
            Poll::Pending => self.pend(),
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
        self.begin(context.waker());
        let unwinding = Unwinding(self);
        let waker = unwinding
            .0
            .relay
            .as_ref()
            .map_or(context.waker(), |relay| &relay.1);
        let result = poll(&mut Context::from_waker(waker));
        std::mem::forget(unwinding);
        result
    }

    fn begin(&mut self, task: &Waker) {
        if self.first_polls.is_some() {
            self.watch_first_polls();
        }
        if !self
            .relay
            .as_ref()
            .is_some_and(|relay| relay.0.task.will_wake(task))
        {
            self.relay_to(task);
        }
        if self.thread != pool::slot() {
            self.report_thread();
        }
        let by_slots_alone = (self.relay.as_ref())
            .is_some_and(|relay| relay.0.by_slots_alone.load(Ordering::Relaxed));
        self.frame = Frame::enter_with(&mut self.worker.core, |core, now| {
            if core.activity().has_target() {
                end_named_wait(core, now);
            }
            core.pending.begin_poll(&core.row.writer, by_slots_alone);
            core.row.writer.begin_poll(now);
        });
    }

    #[cold]
    fn watch_first_polls(&mut self) {
        let wake = (self.relay.as_ref()).and_then(|relay| relay.0.last_wake.as_ref()?.take());
        let core = self.worker.core.as_deref_mut();
        (self.first_polls).take_if(|polls| !core.is_some_and(|core| polls.note(core, wake)));
    }

    /// A worker on a lane shares that lane, and so is in no pool.
    #[inline(never)]
    fn report_thread(&mut self) {
        self.thread = pool::claim_slot();
        if let (Some(core), Some(thread)) = (&self.worker.core, self.thread)
            && core.lane.is_none()
        {
            core.operator.poll_threads.insert(thread);
        }
    }

    /// A task that has ended gets no relay.
    #[cold]
    fn relay_to(&mut self, task: &Waker) {
        // The first poll comes this way, also on a thread that has no slot yet.
        self.report_thread();
        self.relay = self.worker.core.as_deref_mut().map(|core| {
            core.row.writer.expect_wakes();
            let relay = Arc::new(RelayWaker {
                task: task.clone(),
                cell: core.row.writer.cell().clone(),
                clock: core.clock.clone(),
                operator: Arc::clone(&core.operator),
                run: core.run_tag(),
                alive: AtomicBool::new(true),
                by_slots_alone: AtomicBool::new(false),
                last_wake: self.first_polls.is_some().then(FirstWakeCell::default),
            });
            RelayHandle(Arc::clone(&relay), relay.into())
        });
    }

    fn pend(&mut self) {
        #[cfg(feature = "tokio")]
        if !tokio::task::coop::has_budget_remaining() {
            self.report_yield();
        }
        let woken = self.end_step();
        if !woken && self.relay.as_ref().is_some_and(|relay| !relay.is_shared()) {
            // Nothing can wake the task any more. Some executors drop such a task once its last waker
            // is gone, so the relay must not keep that waker alive.
            self.drop_relay();
        }
    }

    #[cold]
    fn drop_relay(&mut self) {
        self.relay = None;
    }

    fn complete(&mut self) {
        self.end_step();
        self.relay = None;
        if let Some(mut core) = self.worker.core.take() {
            core.outcome = Lifecycle::Completed;
            join::expect(&core);
            core.end();
        }
    }

    /// Says whether the task was woken during the poll.
    #[inline(always)]
    fn end_step(&mut self) -> bool {
        let mut woken = false;
        self.frame.leave(&mut self.worker.core, |core, now| {
            core.pending.end_poll();
            woken = core.row.writer.woken().is_some();
            Some(if woken {
                RUNNABLE
            } else {
                core.after_poll(now)
            })
        });
        woken
    }

    /// Reports the task as runnable if it has only yielded for tokio's cooperative budget.
    ///
    /// flowgauge's own channels report such a yield themselves. Other futures do not: a socket that is
    /// marked as the outside world, or a `tokio::select!` that polls no branch because the budget is
    /// spent.
    #[cfg(feature = "tokio")]
    #[cold]
    fn report_yield(&self) {
        let Some(relay) = &self.relay else { return };
        let explained = stack::with_current(|core| core.pending.explains_pending());
        if explained == Some(false) && yields_for_budget(&mut Context::from_waker(&relay.1)) {
            super::WaitReason::for_whole_poll(crate::Activity::RUNNABLE);
        }
    }
}

#[cfg(feature = "stream")]
impl TaskProbe {
    /// A consumer may stop at any item, so a stream that is dropped has not been killed.
    pub(crate) fn for_stream(core: Option<Box<WorkerCore>>) -> Self {
        Self {
            _drop_end: DropEnd,
            first_polls: None,
            thread: None,
            relay: None,
            frame: Frame::NONE,
            worker: OwnedWorker { core },
        }
    }

    /// Polls a stream. `after_item` counts an item, and says what the worker does until its next poll.
    #[inline]
    pub(crate) fn poll_next<T>(
        &mut self,
        context: &mut Context<'_>,
        poll: impl FnOnce(&mut Context<'_>) -> Poll<Option<T>>,
        after_item: impl FnOnce() -> flowgauge_probe::PackedActivity,
    ) -> Poll<Option<T>> {
        self.set_alive(true);
        let result = self.step(context, poll);
        match result {
            Poll::Ready(Some(_)) => {
                self.set_alive(false);
                let next = after_item();
                self.frame.leave(&mut self.worker.core, |core, _| {
                    core.pending.end_poll();
                    core.row.writer.forget_wake();
                    Some(next)
                });
            }
            Poll::Ready(None) => self.complete(),
            Poll::Pending => self.pend(),
        }
        result
    }

    fn set_alive(&self, alive: bool) {
        if let Some(relay) = &self.relay {
            relay.0.alive.store(alive, Ordering::Relaxed);
        }
    }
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
