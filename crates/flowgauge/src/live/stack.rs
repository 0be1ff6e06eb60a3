//! The workers that are current on this thread, innermost first.
//!
//! A worker's core is moved onto the stack and back, never pointed to. A guard that is leaked or
//! dropped out of order can therefore lose figures, but cannot leave a dangling pointer.

use std::cell::Cell;
use std::mem::ManuallyDrop;

use flowgauge_probe::Doing;

use super::WorkerCore;
use super::worker::{DATA, RUNNABLE};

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

/// The place on the stack that holds `worker`, or the empty one at its bottom.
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

/// One worker's stay on the stack.
pub(crate) struct Frame {
    pub(crate) worker: WorkerId,
    /// What it was doing.
    pub(crate) before: Doing,
    /// The work of the outer worker that this one interrupted, or else runnable.
    interrupted: Doing,
}

impl Frame {
    /// Moves the worker from `home` onto the stack and makes it busy, in a step or not.
    #[inline(always)]
    pub(crate) fn enter(home: &mut Stack, step: bool) -> Self {
        let Some(mut core) = home.take() else {
            return Self {
                worker: WorkerId(0),
                before: RUNNABLE,
                interrupted: RUNNABLE,
            };
        };
        let now = core.now();
        let mut frame = Self {
            worker: WorkerId::of(&core),
            before: core.doing(),
            interrupted: RUNNABLE,
        };
        if step {
            core.begin_step(now);
        } else {
            core.change(DATA, now);
        }
        with_stack(|stack| {
            if let Some(outer) = stack.as_deref_mut().filter(|outer| outer.doing().is_busy()) {
                frame.interrupted = outer.doing();
                switch(outer, RUNNABLE, now);
            }
            // Both places are empty, so forgetting their contents spares two calls of drop glue.
            std::mem::forget(std::mem::replace(&mut core.outer, stack.take()));
            std::mem::forget(stack.replace(core));
        });
        frame
    }

    /// Moves the worker back to `home`. If `next` gives what it does next, that ends its step.
    #[inline(always)]
    pub(crate) fn leave(
        &self,
        home: &mut Stack,
        next: impl FnOnce(&mut WorkerCore, u64) -> Option<Doing>,
    ) {
        with_stack(|stack| {
            let innermost = stack
                .as_deref()
                .is_some_and(|core| WorkerId::of(core) == self.worker);
            let place = if innermost {
                stack
            } else {
                find(stack, self.worker)
            };
            let Some(mut core) = place.take() else { return };
            let now = core.now();
            std::mem::forget(std::mem::replace(place, core.outer.take()));
            if let Some(outer) = place.as_deref_mut().filter(|_| self.interrupted.is_busy()) {
                switch(outer, self.interrupted, now);
            }
            if let Some(next) = next(&mut core, now) {
                core.end_step(next, now);
            }
            core.last_step_panicked = std::thread::panicking();
            std::mem::forget(home.replace(core));
        });
    }
}

/// Out of line, so that a step with no outer worker stays small.
#[inline(never)]
fn switch(outer: &mut WorkerCore, doing: Doing, now: u64) {
    outer.change(doing, now);
}
