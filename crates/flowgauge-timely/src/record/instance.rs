//! One worker's instance of an operator or a scope.
//!
//! Live dataflows can have the same ids, once a run has many operators. Their instances then share
//! one flowgauge worker, since they are one thread's work in one row.

use std::cell::{RefCell, RefMut};
use std::rc::{Rc, Weak};

use flowgauge::{Activity, Lane, Operator, Worker};

pub(crate) struct Instance {
    seat: Rc<RefCell<Seat>>,
    pub(super) is_source: bool,
}

/// It ends with the last instance that has it.
pub(super) struct Seat {
    worker: Worker,
    has_panicked: bool,
}

/// Those of the dataflows with the same ids, by node.
pub(super) type Seats = Rc<RefCell<Vec<Weak<RefCell<Seat>>>>>;

impl Instance {
    /// Shares `taken` if an instance has it still, and otherwise replaces it.
    pub(super) fn new(
        operator: &Operator,
        is_source: bool,
        (index, lane): (usize, &Lane),
        taken: &mut Weak<RefCell<Seat>>,
    ) -> Self {
        let seat = taken.upgrade().unwrap_or_else(|| {
            let mut worker = operator.worker_at(index as u32);
            worker.join(lane);
            worker.set(idle(is_source));
            Rc::new(RefCell::new(Seat {
                worker,
                has_panicked: false,
            }))
        });
        *taken = Rc::downgrade(&seat);
        Self { seat, is_source }
    }

    /// Let go of it before asking another instance for its own.
    #[inline]
    pub(super) fn worker(&self) -> RefMut<'_, Worker> {
        RefMut::map(self.seat.borrow_mut(), |seat| &mut seat.worker)
    }

    /// What it does between calls.
    pub(super) fn idle(&self) -> Activity<'static> {
        idle(self.is_source)
    }

    /// Ends it while its thread panics, which fails a worker that is not killed.
    pub(super) fn unwind(self, is_culprit: bool) {
        self.seat.borrow_mut().has_panicked |= is_culprit;
        let last = Rc::into_inner(self.seat).map(RefCell::into_inner);
        if let Some(seat) = last.filter(|seat| !seat.has_panicked) {
            seat.worker.kill();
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
