//! Records when a task's wake comes, and from which operator.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use flowgauge_probe::{Clock, Relay, Slot, WakeHook, WorkerCell};

use super::WorkerCore;
use super::waker::{self, Inner, OperatorId, join};
use crate::sampler::{FirstWake, FirstWakeCell, OperatorCore};

/// The hook in the waker that a task's futures get.
pub(super) struct WakeRecorder {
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

impl WakeRecorder {
    #[cold]
    pub(super) fn relay(core: &WorkerCore, watches_first_polls: bool) -> Relay<Self> {
        Relay::new(Self {
            cell: core.row.writer.cell().clone(),
            clock: core.clock.clone(),
            operator: Arc::clone(&core.operator),
            run: core.run_tag(),
            alive: AtomicBool::new(true),
            by_slots_alone: AtomicBool::new(false),
            last_wake: watches_first_polls.then(FirstWakeCell::default),
        })
    }

    #[inline(always)]
    pub(super) fn set_alive(&self, alive: bool) {
        self.alive.store(alive, Ordering::Relaxed);
    }

    #[inline(always)]
    pub(super) fn is_woken_by_slots_alone(&self) -> bool {
        self.by_slots_alone.load(Ordering::Relaxed)
    }

    pub(super) fn take_last_wake(&self) -> Option<FirstWake> {
        self.last_wake.as_ref()?.take()
    }
}

impl WakeHook for WakeRecorder {
    #[inline]
    fn cloned(&self) {
        super::pending::waker_kept();
    }

    #[inline]
    fn wake(&self, consumes: bool, wake_task: impl FnOnce()) {
        if consumes {
            join::forget();
        }
        let is_alive = self.alive.load(Ordering::Relaxed);
        let ended_wait = is_alive
            .then(|| self.cell.wake(|| self.clock.now()))
            .flatten();
        let by_slots_alone =
            waker::is_from_slot() && (ended_wait.is_some() || self.is_woken_by_slots_alone());
        self.by_slots_alone.store(by_slots_alone, Ordering::Relaxed);
        if let Some((since, now)) = ended_wait
            && let Some((waker, waker_had_worked)) = waker::current(self.operator.position, now)
            && let Some(waker) = waker.position_in(self.run)
        {
            self.operator
                .wakers
                .get_or_init()
                .add(waker, now.saturating_sub(since));
            if let Some(last_wake) = &self.last_wake {
                last_wake.set(FirstWake {
                    waker,
                    waker_had_worked,
                    led_to_work: false,
                });
            }
        }
        let own = OperatorId::of(self.run, &self.operator).filter(|_| is_alive);
        waker::pass_on(own.map(Inner::Worker), wake_task);
        join::forget();
    }
}
