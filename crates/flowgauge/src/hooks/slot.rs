//! A slot that is in use, and the waker of the future in it.

use std::sync::{Arc, Weak};
use std::task::{Context, Poll, Wake, Waker};

use flowgauge_probe::ReadyMark;

use super::stack;
use super::waker::{self, Inner, OperatorId, join};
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
        waker::pass_on(
            OperatorId::of(owner.run.tag, &owner.operator).map(Inner::Slot),
            || self.task.wake_by_ref(),
        );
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
        if let Some(woken) = self.end_readiness() {
            self.charge_task(woken);
        }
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

    /// If the wake at `woken` ended the wait of another operator's task, that task has waited for this one.
    fn charge_task(&self, woken: u64) {
        let SlotOwner { run, operator } = &self.readiness.owner;
        stack::with_current(|task| {
            let is_other = task.run_tag() == run.tag && !task.belongs_to(operator);
            let last_wait = &mut task.pending.last_wait;
            let (since, until) =
                last_wait.take_if(|wait| is_other && (wait.0..=wait.1).contains(&woken))?;
            task.operator
                .wakers
                .get_or_init()
                .add(operator.position?, until - since);
            Some(())
        });
    }

    fn end_readiness(&self) -> Option<u64> {
        let Readiness { owner, mark } = &*self.readiness;
        mark.poll(&owner.operator.slots, || owner.run.clock.now())
    }
}

impl Drop for SlotProbe {
    fn drop(&mut self) {
        self.end_readiness();
    }
}
