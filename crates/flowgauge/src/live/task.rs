//! Times the polls of a task, and the way from its wake to its next poll.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll, Wake, Waker};

use flowgauge_probe::{Clock, Life, Slot, WorkerCell};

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
    worker: Worker,
}

/// Ends the step of a poll, also if the poll panics.
struct Polling<'a> {
    frame: Frame,
    worker: &'a mut Worker,
    woken: &'a mut bool,
}

impl Drop for Polling<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.frame.leave(&mut self.worker.core, |core, now| {
            core.pending.end_poll();
            *self.woken = core.seat.writer.woken().is_some();
            Some(if *self.woken {
                RUNNABLE
            } else {
                core.after_poll(now)
            })
        });
    }
}

impl TaskProbe {
    pub(crate) fn new(mut worker: Worker) -> Self {
        worker.with(|core| core.outcome = Life::Killed);
        Self {
            relay: None,
            worker,
        }
    }

    #[inline]
    pub(crate) fn poll<T>(
        &mut self,
        context: &mut Context<'_>,
        poll: impl FnOnce(&mut Context<'_>) -> Poll<T>,
    ) -> Poll<T> {
        let Some(core) = self.worker.core.as_deref_mut() else {
            return poll(context);
        };
        if let Some(woken) = core.seat.writer.woken().filter(|_| core.doing().is_wait()) {
            core.change(RUNNABLE, woken);
        }
        core.seat.writer.forget_wake();
        core.pending.begin_poll();
        self.relay
            .take_if(|relay| !relay.0.task.will_wake(context.waker()));
        let relay = self.relay.get_or_insert_with(|| {
            let relay = Arc::new(Relay {
                task: context.waker().clone(),
                cell: core.seat.writer.cell().clone(),
                clock: core.clock.clone(),
                alive: AtomicBool::new(true),
            });
            Relayed(Arc::clone(&relay), relay.into())
        });

        let mut woken = false;
        let polling = Polling {
            frame: Frame::enter(&mut self.worker.core, true),
            worker: &mut self.worker,
            woken: &mut woken,
        };
        let context = &mut Context::from_waker(&relay.1);
        let result = poll(context);
        #[cfg(feature = "tokio")]
        if result.is_pending() && !tokio::task::coop::has_budget_remaining() {
            note_yield(context);
        }
        drop(polling);

        if result.is_ready() {
            self.relay = None;
            if let Some(mut core) = self.worker.core.take() {
                core.outcome = Life::Completed;
                core.end();
            }
        } else if !woken && !relay.is_held() {
            // Nothing can wake it. Some executors drop such a task, but only once its last waker is gone.
            self.relay = None;
        }
        result
    }
}

/// `tokio::select!` yields for the cooperative budget without polling a branch, so that no future
/// says why the task is pending.
#[cfg(feature = "tokio")]
#[cold]
fn note_yield(context: &mut Context<'_>) {
    let unexplained = super::stack::with_current(|core| core.pending.is_empty()) == Some(true);
    if unexplained && crate::channel::tokio_mpsc::yields_for_budget(context) {
        crate::current::pending(crate::Activity::RUNNABLE);
    }
}
