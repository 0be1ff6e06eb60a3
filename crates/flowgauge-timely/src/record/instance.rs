//! One worker's instance of an operator or a scope.
//!
//! Once a run has many operators, several live dataflows can have the same operator ids. Their
//! instances then share one flowgauge worker, since they are one thread's work on one operator of the
//! status.

use std::cell::{RefCell, RefMut};
use std::rc::{Rc, Weak};

use flowgauge::{Activity, Lane, Operator, Worker};

pub(crate) struct Instance {
    shared: Rc<RefCell<SharedWorker>>,
    pub(super) is_source: bool,
}

/// A flowgauge worker, which ends when the last instance that shares it is dropped.
pub(super) struct SharedWorker {
    worker: Worker,
    has_panicked: bool,
}

/// The workers shared by the dataflows with the same ids, by node.
pub(super) type SharedWorkers = Rc<RefCell<Vec<Weak<RefCell<SharedWorker>>>>>;

impl Instance {
    /// Shares the worker in `existing` if it is alive, and otherwise puts a new worker there.
    pub(super) fn new(
        operator: &Operator,
        is_source: bool,
        (index, lane): (usize, &Lane),
        existing: &mut Weak<RefCell<SharedWorker>>,
    ) -> Self {
        let shared = existing.upgrade().unwrap_or_else(|| {
            let mut worker = operator.worker_at(index as u32);
            worker.join(lane);
            worker.set(idle(is_source));
            Rc::new(RefCell::new(SharedWorker {
                worker,
                has_panicked: false,
            }))
        });
        *existing = Rc::downgrade(&shared);
        Self { shared, is_source }
    }

    /// Drop the result before calling this on another instance, which may share the worker.
    #[inline]
    pub(super) fn worker(&self) -> RefMut<'_, Worker> {
        RefMut::map(self.shared.borrow_mut(), |shared| &mut shared.worker)
    }

    /// The operator's activity between calls.
    pub(super) fn idle(&self) -> Activity<'static> {
        idle(self.is_source)
    }

    /// Ends the instance during a panic. The culprit's worker is dropped, which marks it as failed. Any
    /// other worker is marked as killed.
    pub(super) fn unwind(self, is_culprit: bool) {
        self.shared.borrow_mut().has_panicked |= is_culprit;
        let last = Rc::into_inner(self.shared).map(RefCell::into_inner);
        if let Some(shared) = last.filter(|shared| !shared.has_panicked) {
            shared.worker.kill();
        }
    }
}

fn idle(is_source: bool) -> Activity<'static> {
    if is_source {
        Activity::OUTSIDE
    } else {
        Activity::STARVED
    }
}
