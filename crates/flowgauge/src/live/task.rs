//! Times the polls of a task, and the way from its wake to its next poll.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll, Wake, Waker};

use flowgauge_probe::{Clock, Life, Slot, WorkerCell};

use super::WorkerCore;
use super::stack::Frame;
use super::worker::RUNNABLE;
use crate::Worker;

/// Stamps a wake, and passes it on.
struct Relay {
    task: Waker,
    cell: Slot<WorkerCell>,
    clock: Clock,
    /// Cleared when the task ends, since its wakers can outlive it and its cell goes to another.
    alive: AtomicBool,
}

impl Wake for Relay {
    fn wake(self: Arc<Self>) {
        self.wake_by_ref();
    }

    fn wake_by_ref(self: &Arc<Self>) {
        if self.alive.load(Ordering::Relaxed) {
            self.cell.wake(|| self.clock.now());
        }
        self.task.wake_by_ref();
    }
}

/// A relay, and the same relay as a waker.
struct Relayed(Arc<Relay>, Waker);

impl Relayed {
    /// Whether anything else holds it, and so could wake the task.
    #[inline(always)]
    fn is_held(&self) -> bool {
        Arc::strong_count(&self.0) > 2
    }
}

impl Drop for Relayed {
    fn drop(&mut self) {
        self.0.alive.store(false, Ordering::Relaxed);
    }
}

pub(crate) struct TaskProbe {
    relay: Option<Relayed>,
    /// Of the latest poll.
    frame: Frame,
    worker: Worker,
}

/// Ends the step of a poll that panics.
struct Unwinding<'a>(&'a mut TaskProbe);

impl Drop for Unwinding<'_> {
    fn drop(&mut self) {
        self.0.end_step();
    }
}

impl TaskProbe {
    pub(crate) fn new(mut worker: Worker) -> Self {
        worker.with(|core| core.outcome = Life::Killed);
        Self {
            relay: None,
            frame: Frame::NONE,
            worker,
        }
    }

    /// This is all that is compiled for each type of future.
    #[inline]
    pub(crate) fn poll<T>(
        &mut self,
        context: &mut Context<'_>,
        poll: impl FnOnce(&mut Context<'_>) -> Poll<T>,
    ) -> Poll<T> {
        self.begin(context.waker());
        let unwinding = Unwinding(self);
        let waker = unwinding
            .0
            .relay
            .as_ref()
            .map_or(context.waker(), |relay| &relay.1);
        let result = poll(&mut Context::from_waker(waker));
        std::mem::forget(unwinding);
        match result {
            Poll::Ready(_) => self.complete(),
            Poll::Pending => self.pend(),
        }
        result
    }

    fn begin(&mut self, task: &Waker) {
        if !self
            .relay
            .as_ref()
            .is_some_and(|relay| relay.0.task.will_wake(task))
        {
            self.relay_to(task);
        }
        self.frame = Frame::enter_with(&mut self.worker.core, |core, now| {
            if core.doing().names_something() {
                end_named_wait(core, now);
            }
            core.pending.begin_poll();
            core.seat.writer.begin_poll(now);
        });
    }

    /// A task that has ended gets no relay.
    #[cold]
    fn relay_to(&mut self, task: &Waker) {
        self.relay = self.worker.with(|core| {
            core.seat.writer.expect_wakes();
            let relay = Arc::new(Relay {
                task: task.clone(),
                cell: core.seat.writer.cell().clone(),
                clock: core.clock.clone(),
                alive: AtomicBool::new(true),
            });
            Relayed(Arc::clone(&relay), relay.into())
        });
    }

    fn pend(&mut self) {
        #[cfg(feature = "tokio")]
        if !tokio::task::coop::has_budget_remaining() {
            self.note_yield();
        }
        let woken = self.end_step();
        if !woken && self.relay.as_ref().is_some_and(|relay| !relay.is_held()) {
            // Nothing can wake it. Some executors drop such a task, but only once its last waker is gone.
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
            core.outcome = Life::Completed;
            core.end();
        }
    }

    /// Says whether the task was woken during the poll.
    #[inline(always)]
    fn end_step(&mut self) -> bool {
        let mut woken = false;
        self.frame.leave(&mut self.worker.core, |core, now| {
            core.pending.end_poll();
            woken = core.seat.writer.woken().is_some();
            Some(if woken {
                RUNNABLE
            } else {
                core.after_poll(now)
            })
        });
        woken
    }

    /// Only a channel of ours knows whether it has yielded for tokio's cooperative budget. A socket
    /// that is marked as the outside world does not, and `tokio::select!` then polls no branch at all.
    #[cfg(feature = "tokio")]
    #[cold]
    fn note_yield(&self) {
        let Some(relay) = &self.relay else { return };
        let explained = super::stack::with_current(|core| core.pending.knows_of_budget());
        if explained == Some(false)
            && crate::channel::tokio_mpsc::yields_for_budget(&mut Context::from_waker(&relay.1))
        {
            crate::current::pending(crate::Activity::RUNNABLE);
        }
    }
}

/// Stops the clocks of the channels or the port, at the wake if there was one.
#[inline(never)]
fn end_named_wait(core: &mut WorkerCore, now: u64) {
    let woken = core.seat.writer.woken().map_or(now, |woken| woken.min(now));
    core.change(RUNNABLE, woken);
}
