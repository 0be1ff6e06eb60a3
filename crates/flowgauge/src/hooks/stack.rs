//! The workers that are current on this thread, innermost first.
//!
//! A worker's core is moved onto the stack and back, never pointed to. A guard that is leaked or
//! dropped out of order can therefore lose figures, but cannot leave a dangling pointer.

use std::cell::Cell;
use std::mem::ManuallyDrop;

use flowgauge_probe::PackedActivity;

use super::WorkerCore;
use super::worker::{DATA, RUNNABLE};
use crate::types::Activity;

type Stack = Option<Box<WorkerCore>>;

thread_local! {
    /// With no destructor it costs one load, and still works while the thread's others run.
    static TOP: Cell<ManuallyDrop<Stack>> = const { Cell::new(ManuallyDrop::new(None)) };
}

/// Lends the stack to `edit`, during which the thread has no current worker.
#[inline(always)]
fn with_stack<T>(edit: impl FnOnce(&mut Stack) -> T) -> T {
    let mut stack = TOP.with(|top| top.replace(ManuallyDrop::new(None)));
    let value = edit(&mut stack);
    TOP.with(|top| top.set(stack));
    value
}

/// Tells a worker from the others on its stack. It is only ever compared.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct WorkerId(usize);

impl WorkerId {
    #[inline(always)]
    pub(crate) fn of(core: &WorkerCore) -> Self {
        Self(std::ptr::from_ref(core).addr())
    }
}

/// The link of the stack that points to `worker`, or the empty link at its bottom.
#[inline(always)]
fn find(mut place: &mut Stack, worker: WorkerId) -> &mut Stack {
    while place
        .as_deref()
        .is_some_and(|core| WorkerId::of(core) != worker)
    {
        match place {
            Some(core) => place = &mut core.outer,
            None => break,
        }
    }
    place
}

#[inline(always)]
pub(crate) fn with_current<T>(hook: impl FnOnce(&mut WorkerCore) -> T) -> Option<T> {
    with_stack(|stack| stack.as_deref_mut().map(hook))
}

#[inline(always)]
pub(crate) fn with_worker<T>(
    worker: WorkerId,
    hook: impl FnOnce(&mut WorkerCore) -> T,
) -> Option<T> {
    with_stack(|stack| find(stack, worker).as_deref_mut().map(hook))
}

/// A change to the current worker's activity, and how to take it back.
#[derive(Clone, Copy)]
pub(crate) struct Undo {
    worker: WorkerId,
    before: PackedActivity,
    /// Whether the change began a step.
    step: bool,
}

impl Undo {
    /// Puts the current worker into `activity`. `None` if the thread has no current worker.
    #[inline(always)]
    pub(crate) fn during(activity: Activity<'_>) -> Option<Self> {
        super::refusals::asked_for(activity);
        with_current(|core| Self {
            worker: WorkerId::of(core),
            before: core.set(activity),
            step: false,
        })
    }

    /// Makes the current worker busy, and begins a step unless one is open.
    #[inline(always)]
    pub(crate) fn step() -> Option<Self> {
        with_current(|core| {
            let step = !core.in_step();
            let before = if step {
                core.begin_step(core.now())
            } else {
                core.set(Activity::DATA)
            };
            Self {
                worker: WorkerId::of(core),
                before,
                step,
            }
        })
    }

    /// Returns the worker to its earlier activity.
    #[inline(always)]
    pub(crate) fn apply(self) {
        with_worker(self.worker, |core| {
            if self.step {
                core.end_step(self.before, core.now())
            } else {
                core.restore(self.before)
            }
        });
    }
}

/// Records that a worker is on the stack, and what to restore when it leaves.
pub(crate) struct Frame {
    pub(crate) worker: WorkerId,
    /// The worker's activity before it entered.
    pub(crate) before: PackedActivity,
    /// The busy activity of the outer worker that this worker interrupted. Runnable if there was none.
    interrupted: PackedActivity,
}

impl Frame {
    /// Moves the worker from `home` onto the stack and makes it busy, in a step or not.
    #[inline(always)]
    pub(crate) fn enter(home: &mut Stack, step: bool) -> Self {
        Self::enter_with(home, |core, now| {
            if step {
                core.begin_step(now);
            } else {
                core.change(DATA, now);
            }
        })
    }

    /// The frame of no worker.
    pub(super) const NONE: Self = Self {
        worker: WorkerId(0),
        before: RUNNABLE,
        interrupted: RUNNABLE,
    };

    /// Moves the worker from `home` onto the stack, once `begin` has made it busy.
    #[inline(always)]
    pub(super) fn enter_with(home: &mut Stack, begin: impl FnOnce(&mut WorkerCore, u64)) -> Self {
        // `ManuallyDrop` saves the calls below from needing unwind code that drops the worker.
        let Some(mut core) = home.take().map(ManuallyDrop::new) else {
            return Self::NONE;
        };
        let (worker, before, now) = (WorkerId::of(&core), core.activity(), core.now());
        begin(&mut core, now);
        if core.streaks.are_open() {
            std::hint::cold_path();
            flowgauge_probe::fast_path::disable();
        }
        if core.records.has_one_in_hand() {
            std::hint::cold_path();
            flowgauge_probe::fast_path::watch_takes(true);
        }
        let mut interrupted = RUNNABLE;
        let mut stack = TOP.with(|top| top.replace(ManuallyDrop::new(None)));
        if let Some(outer) = stack
            .as_deref_mut()
            .filter(|outer| outer.activity().is_busy())
        {
            interrupted = outer.activity();
            switch(outer, RUNNABLE, now);
        }
        // `outer` is empty here, so forgetting the old value saves a call of drop glue.
        std::mem::forget(std::mem::replace(&mut core.outer, stack.take()));
        TOP.with(|top| top.set(ManuallyDrop::new(Some(ManuallyDrop::into_inner(core)))));
        Self {
            worker,
            before,
            interrupted,
        }
    }

    /// Moves the worker back to `home`. If `next` gives what it does next, that ends its step.
    #[inline(always)]
    pub(crate) fn leave(
        &self,
        home: &mut Stack,
        next: impl FnOnce(&mut WorkerCore, u64) -> Option<PackedActivity>,
    ) {
        let alone = with_stack(|stack| {
            stack.take_if(|core| WorkerId::of(core) == self.worker && core.outer.is_none())
        });
        let (core, now) = match alone {
            Some(core) => {
                let now = core.now();
                (core, now)
            }
            None => match leave_others(self.worker, self.interrupted) {
                Some(left) => left,
                None => return,
            },
        };
        let mut core = ManuallyDrop::new(core);
        if let Some(next) = next(&mut core, now) {
            core.end_step(next, now);
        }
        core.last_step_panicked = std::thread::panicking();
        std::mem::forget(home.replace(ManuallyDrop::into_inner(core)));
    }
}

/// Moves the worker from `home` onto the stack, if that is empty and `begin` agrees. It reads no clock.
#[inline(always)]
pub(super) fn enter_alone_if(
    home: &mut Stack,
    begin: impl FnOnce(&mut WorkerCore) -> bool,
) -> bool {
    let enters = with_stack(|stack| stack.is_none()) && home.as_deref_mut().is_some_and(begin);
    if enters {
        TOP.with(|top| top.set(ManuallyDrop::new(home.take())));
    }
    enters
}

/// Moves the worker of `frame` back to `home`, if it is alone on the stack and `end` agrees.
#[inline(always)]
pub(super) fn leave_alone_if(
    frame: &Frame,
    home: &mut Stack,
    end: impl FnOnce(&mut WorkerCore) -> bool,
) -> bool {
    with_stack(|stack| {
        let left = stack.take_if(|core| {
            WorkerId::of(core) == frame.worker && core.outer.is_none() && end(core)
        });
        left.map(|core| std::mem::forget(home.replace(core)))
            .is_some()
    })
}

/// Removes `worker` from a stack that has other workers too, and returns it with the present time. The
/// worker below it goes back to the work that was `interrupted`.
#[inline(never)]
fn leave_others(worker: WorkerId, interrupted: PackedActivity) -> Option<(Box<WorkerCore>, u64)> {
    with_stack(|stack| {
        let place = find(stack, worker);
        let mut core = place.take()?;
        let now = core.now();
        std::mem::forget(std::mem::replace(place, core.outer.take()));
        if let Some(outer) = place.as_deref_mut().filter(|_| interrupted.is_busy()) {
            outer.change(interrupted, now);
        }
        Some((core, now))
    })
}

/// Out of line, so that a step with no outer worker stays small.
#[inline(never)]
fn switch(outer: &mut WorkerCore, activity: PackedActivity, now: u64) {
    outer.change(activity, now);
}
