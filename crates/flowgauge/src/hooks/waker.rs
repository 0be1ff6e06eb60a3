//! Finds the operator that wakes a task.
//!
//! A wake runs on the thread that causes it, so that thread's current worker is the one that was waited
//! for. This holds for any semaphore, mutex or channel. A timer or a socket wakes from no worker.

use std::cell::Cell;

use super::{WorkerCore, pool, stack};

/// An operator of some run.
#[derive(Clone, Copy)]
pub(crate) struct OperatorId {
    pub(super) run: u32,
    pub(super) position: u32,
}

thread_local! {
    /// The operator of the task whose future this thread is dropping.
    static DROPPING: Cell<Option<OperatorId>> = const { Cell::new(None) };
}

/// The operator that causes a wake on this thread at `now`, if that is known.
pub(super) fn current(now: u64) -> Option<OperatorId> {
    let of_worker = |core: &mut WorkerCore| {
        // A thread that polls tasks runs an executor, as a worker in `block_on` does. Between the polls
        // it fires the timers and sockets of all tasks, and its worker has no part in those wakes.
        let is_executor = pool::has_polled() && !core.is_inside_poll();
        core.operator_id().filter(|_| !is_executor)
    };
    (DROPPING.get())
        .or_else(|| stack::with_current(of_worker)?)
        .or_else(|| join::just_finished(now))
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

/// The wake of a tokio `JoinHandle`, which comes after the finished task's future has been dropped.
///
/// It is the thread's first wake after the task's last poll, it comes from outside any task, and it is
/// by reference. The wakes of tokio's timers and sockets consume their waker.
#[cfg(feature = "tokio")]
pub(super) mod join {
    use super::{Cell, OperatorId};

    /// For how long after a task's last poll a wake can be that of its `JoinHandle`.
    const WITHIN_NANOS: u64 = 200_000;

    thread_local! {
        static FINISHED: Cell<Option<(OperatorId, u64)>> = const { Cell::new(None) };
    }

    pub(crate) fn expect(core: &super::WorkerCore) {
        FINISHED.set(core.operator_id().map(|operator| (operator, core.now())));
    }

    #[inline]
    pub(crate) fn forget() {
        FINISHED.set(None);
    }

    pub(super) fn just_finished(now: u64) -> Option<OperatorId> {
        let (operator, at) = FINISHED.get()?;
        (now.abs_diff(at) <= WITHIN_NANOS && tokio::task::try_id().is_none()).then_some(operator)
    }
}

/// Without tokio's help, a `JoinHandle`'s wake cannot be told from one by a task that is no worker.
#[cfg(not(feature = "tokio"))]
pub(super) mod join {
    pub(crate) fn expect(_: &super::WorkerCore) {}

    pub(crate) fn forget() {}

    pub(super) fn just_finished(_now: u64) -> Option<super::OperatorId> {
        None
    }
}
