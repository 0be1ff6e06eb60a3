//! Finds the operator that wakes a task.
//!
//! A wake runs on the thread that causes it, so that thread's current worker is the one that was waited
//! for. This holds for any semaphore, mutex or channel. A timer or a socket wakes from no worker.

use std::cell::Cell;

use super::{WorkerCore, pool, stack};
use crate::sampler::OperatorCore;

/// An operator of some run.
#[derive(Clone, Copy)]
pub(crate) struct OperatorId {
    pub(super) run: u32,
    pub(super) position: u32,
}

impl OperatorId {
    /// `None` for an operator past the limit.
    pub(super) fn of(run: u32, operator: &OperatorCore) -> Option<Self> {
        operator.position.map(|position| Self { run, position })
    }

    /// Its position, if it is of the run with this tag.
    pub(crate) fn position_in(self, run: u32) -> Option<u32> {
        (self.run == run).then_some(self.position)
    }
}

/// A future inside a task.
#[derive(Clone, Copy)]
pub(super) enum Inner {
    /// A worker of this operator.
    Worker(OperatorId),
    /// The future in one of this operator's slots. It goes on while the task awaits other things, so the
    /// slot charges the task's wait itself, and only if the task then polls it.
    Slot(OperatorId),
}

thread_local! {
    /// The future whose wake this thread is passing on, to the task that polls it.
    static INNER: Cell<Option<Inner>> = const { Cell::new(None) };
    /// The operator of the task whose future this thread is dropping.
    static DROPPING: Cell<Option<OperatorId>> = const { Cell::new(None) };
}

/// Wakes a task, because the future `inner` has been woken.
#[inline]
pub(super) fn pass_on(inner: Option<Inner>, wake_task: impl FnOnce()) {
    /// Also restores the value if the executor's waker panics.
    struct Restore(Option<Inner>);

    impl Drop for Restore {
        #[inline]
        fn drop(&mut self) {
            INNER.set(self.0);
        }
    }

    let _restore = Restore(INNER.replace(inner));
    wake_task();
}

/// Whether this thread is passing on the wake of a future in a slot.
#[inline]
pub(super) fn is_from_slot() -> bool {
    matches!(INNER.get(), Some(Inner::Slot(_)))
}

/// The operator that wakes a task of the operator at `woken`, on this thread at `now`, if that is known.
/// With it comes whether the waking worker has done any work yet.
pub(super) fn current(woken: Option<u32>, now: u64) -> Option<(OperatorId, bool)> {
    let is_other = |operator: &OperatorId| Some(operator.position) != woken;
    let of_worker = |core: &mut WorkerCore| {
        // A thread that polls tasks runs an executor, as a worker in `block_on` does. Between the polls
        // it fires the timers and sockets of all tasks, and its worker has no part in those wakes.
        let is_executor = pool::has_polled() && !core.is_inside_poll();
        // A wait for the operator's own helper is no contention.
        let operator = core
            .operator_id()
            .filter(|id| !core.row.is_helper || is_other(id));
        Some((operator.filter(|_| !is_executor)?, core.has_worked_by(now)))
    };
    let after_work = |operator| (operator, true);
    match INNER.get() {
        Some(Inner::Worker(operator)) if is_other(&operator) => return Some(after_work(operator)),
        Some(Inner::Slot(operator)) if is_other(&operator) => return None,
        _ => {}
    }
    (DROPPING.get().map(after_work))
        .or_else(|| stack::with_current(of_worker)?)
        .or_else(|| join::waker_of(woken, now).map(after_work))
}

/// Stands before a task's future, so that it is dropped first. From then until its [`DropEnd`] is
/// dropped, wakes are the task's. A future that is written by hand releases its permits only then.
pub(crate) struct DropBegin(pub(super) Option<OperatorId>);

/// Stands after a task's future. See [`DropBegin`].
pub(super) struct DropEnd;

impl Drop for DropBegin {
    #[inline]
    fn drop(&mut self) {
        DROPPING.set(self.0);
    }
}

impl Drop for DropEnd {
    #[inline]
    fn drop(&mut self) {
        DROPPING.set(None);
    }
}

/// Recognizes the wake of a `JoinHandle`, which comes after the finished task's future has been dropped.
///
/// That wake is the thread's first after the task's last poll, it comes at once, and it is for the
/// operator that started the task. It is also by reference, where tokio's timers and sockets consume
/// their waker.
pub(super) mod join {
    use super::{Cell, OperatorId, WorkerCore};

    /// For how long after a task's last poll a wake can be that of its `JoinHandle`.
    const WITHIN_NANOS: u64 = 100_000;

    #[derive(Clone, Copy)]
    struct Finished {
        operator: OperatorId,
        started_by: u32,
        at: u64,
    }

    thread_local! {
        static FINISHED: Cell<Option<Finished>> = const { Cell::new(None) };
    }

    /// The task `core` has just finished on this thread, `at` this time.
    #[inline]
    pub(crate) fn expect(core: &WorkerCore, at: u64) {
        let both = core.operator_id().zip(core.operator.started_by());
        FINISHED.set(both.map(|(operator, started_by)| Finished {
            operator,
            started_by,
            at,
        }));
    }

    /// The next wake is no longer that of a `JoinHandle`.
    #[inline]
    pub(crate) fn forget() {
        FINISHED.set(None);
    }

    pub(super) fn waker_of(woken: Option<u32>, now: u64) -> Option<OperatorId> {
        let task = FINISHED.get()?;
        (Some(task.started_by) == woken && now.abs_diff(task.at) <= WITHIN_NANOS)
            .then_some(task.operator)
    }
}
