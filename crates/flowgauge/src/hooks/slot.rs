//! A slot that is in use, and the waker of the future in it.

use std::sync::{Arc, Weak};
use std::task::{Context, Poll, Wake, Waker};

use flowgauge_probe::ReadyMark;

use super::waker::{self, OperatorId, join};
use crate::sampler::{OperatorCore, RunCore};

/// An operator whose slots are taken.
#[derive(Clone)]
pub(crate) struct SlotOwner {
    pub(crate) run: Arc<RunCore>,
    pub(crate) operator: Arc<OperatorCore>,
}

/// One slot, which is given back when this is dropped.
pub(crate) struct HeldSlot {
    owner: SlotOwner,
    number: u64,
}

unwind_safe!(SlotOwner);

impl SlotOwner {
    pub(crate) fn take(self, limit: usize) -> HeldSlot {
        let limit = limit.try_into().unwrap_or(u32::MAX);
        HeldSlot {
            number: self.operator.slots.take(limit, self.run.clock.now()),
            owner: self,
        }
    }
}

impl Drop for HeldSlot {
    fn drop(&mut self) {
        let SlotOwner { run, operator } = &self.owner;
        operator.slots.give_back(self.number, run.clock.now());
    }
}

struct Readiness {
    owner: SlotOwner,
    mark: ReadyMark,
}

/// The waker that the future in a slot gets. It notes the wake, and then wakes the real task.
struct SlotWaker {
    task: Waker,
    readiness: Arc<Readiness>,
}

impl Wake for SlotWaker {
    fn wake(self: Arc<Self>) {
        join::forget();
        self.wake_by_ref();
    }

    fn wake_by_ref(self: &Arc<Self>) {
        let Readiness { owner, mark } = &*self.readiness;
        mark.wake(&owner.operator.slots, || owner.run.clock.now());
        waker::pass_on(OperatorId::of(owner.run.tag, &owner.operator), &self.task);
    }
}

/// Follows one future from its first poll to its end.
pub(crate) struct SlotProbe {
    readiness: Arc<Readiness>,
    /// Weak, so that a task which nothing can wake is not kept alive by its own waker.
    waker: Weak<SlotWaker>,
    _slot: HeldSlot,
}

impl SlotProbe {
    pub(crate) fn new(owner: SlotOwner, limit: usize) -> Self {
        Self {
            _slot: owner.clone().take(limit),
            readiness: Arc::new(Readiness {
                owner,
                mark: ReadyMark::default(),
            }),
            waker: Weak::new(),
        }
    }

    pub(crate) fn poll<T>(
        &mut self,
        context: &mut Context<'_>,
        poll: impl FnOnce(&mut Context<'_>) -> Poll<T>,
    ) -> Poll<T> {
        self.end_readiness();
        let result = poll(&mut Context::from_waker(&self.waker_for(context.waker())));
        if result.is_pending() {
            self.readiness.mark.wait();
        }
        result
    }

    fn waker_for(&mut self, task: &Waker) -> Waker {
        let known = self.waker.upgrade();
        let waker = known.filter(|waker| waker.task.will_wake(task));
        let waker = waker.unwrap_or_else(|| {
            Arc::new(SlotWaker {
                task: task.clone(),
                readiness: Arc::clone(&self.readiness),
            })
        });
        self.waker = Arc::downgrade(&waker);
        waker.into()
    }

    fn end_readiness(&self) {
        let Readiness { owner, mark } = &*self.readiness;
        mark.poll(&owner.operator.slots, || owner.run.clock.now());
    }
}

impl Drop for SlotProbe {
    fn drop(&mut self) {
        self.end_readiness();
    }
}
