//! Source lines with no edits.
//!
//! timely has no hook that runs while an operator is built: its log is buffered, and names the
//! operators only when their scope is complete. But building an operator allocates, and the first
//! allocation after the worker hands out an identifier is still inside the user's call. So each
//! allocation reads the worker's next identifier, and takes a backtrace if that has changed.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::{Cell, RefCell};
use std::mem::ManuallyDrop;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use super::{frames, within};
use crate::plan::Node;
use crate::shared::Shared;

/// The most backtraces kept for dataflows that are being built. Further operators get no line.
const MAX_BACKTRACES: usize = 500_000;

const DROPPED: &str = "Source lines are missing, because what `attach` returns was dropped before the \
    dataflow was built. Keep it, as in `let _status = attach(worker);`.";
const PANICKED: &str = "Source lines are missing, because this release of timely cannot be asked for its \
    next operator during an allocation. Label operators with `here` instead.";
const NO_DEBUG_INFO: &str = "Source lines are missing, because the program has no debug information. \
    Add `debug = \"line-tables-only\"` to its Cargo profile.";

/// A global allocator that finds the source line of every operator, with no edits to the dataflow.
///
/// ```
/// #[global_allocator]
/// static ALLOCATOR: flowgauge_timely::SourceLines = flowgauge_timely::SourceLines::system();
/// ```
///
/// The program needs at least `debug = "line-tables-only"`, and must keep its [`Attached`](crate::Attached)
/// while it builds dataflows.
///
/// # Risks
///
/// It takes a backtrace inside an allocation, once per operator and channel, on attached workers
/// only. That runs the system's unwinder and takes its locks, which can clash with a heap profiler
/// or another wrapper that does the same. Every other allocation pays for a check of a thread-local.
#[derive(Debug, Default)]
pub struct SourceLines<A = System>(A);

impl SourceLines {
    /// Wraps the system's allocator.
    pub const fn system() -> Self {
        Self(System)
    }
}

impl<A> SourceLines<A> {
    /// Wraps another allocator.
    pub const fn new(allocator: A) -> Self {
        Self(allocator)
    }
}

// SAFETY: Every call goes to the inner allocator unchanged, so the memory is as valid as that
// allocator's. What remains is `before_allocation`, which has no unsafe code. It calls timely's
// `peek_identifier` and takes a backtrace, and a release of timely may change what that call does:
//
// - It may panic, as it would if timely allocated while its counter's `RefCell` is mutably borrowed.
//   An allocator must not unwind, so the call is inside `catch_unwind`, the payload is never dropped,
//   and the tracer never runs again. Under `panic = "abort"` nothing unwinds either.
// - It may allocate. The tracer is taken out of its slot while it runs, so a nested allocation finds
//   no tracer and goes straight to the inner allocator. Nor is the inner allocator re-entered: the
//   outer allocation reaches it only after the tracer has returned.
// - It may run any other code, and even drop the `TracerGuard`. The running tracer is a counted
//   reference of its own, so it cannot be freed meanwhile.
// - It may use state that the allocating code is changing. It is a safe method, called through a
//   shared reference to the tracer's own clone of the worker, on the worker's thread. No reference
//   into timely's private state is made here, so timely's own borrow checks apply, and a failed
//   check is the first case.
unsafe impl<A: GlobalAlloc> GlobalAlloc for SourceLines<A> {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        before_allocation();
        // SAFETY: The caller's promises are those that the inner allocator needs.
        unsafe { self.0.alloc(layout) }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: As in `alloc`.
        unsafe { self.0.alloc_zeroed(layout) }
    }

    #[inline]
    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: As in `alloc`, and the memory came from the inner allocator.
        unsafe { self.0.realloc(memory, layout, size) }
    }

    #[inline]
    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: As in `realloc`.
        unsafe { self.0.dealloc(memory, layout) }
    }
}

/// A tracer's counted reference, in a form that needs no destructor.
type TracerSlot = Cell<Option<ManuallyDrop<Rc<Tracer>>>>;

thread_local! {
    /// The thread's tracer. The slot is constant at first and has no destructor, so using it neither
    /// allocates nor fails, even while the thread ends.
    static TRACER: TracerSlot = const { Cell::new(None) };
}

/// The backtraces that a worker's tracer has taken.
#[derive(Default)]
pub(super) struct Traces {
    /// Ranges of identifiers, each with the return addresses of the call that was given them.
    found: RefCell<Vec<(Range<usize>, Vec<usize>)>>,
    /// Whether [`SourceLines`] is the program's allocator.
    is_installed: Cell<bool>,
    is_tracing: Cell<bool>,
    has_panicked: Cell<bool>,
}

struct Tracer {
    /// Reads the identifier that the worker would hand out next. This is the only code of timely's
    /// that the allocator runs, and nothing is assumed of it.
    next_identifier: Box<dyn Fn() -> usize>,
    /// What `next_identifier` returned at the last backtrace.
    seen: Cell<usize>,
    traces: Rc<Traces>,
}

/// Runs the thread's tracer, if it has one. The `GlobalAlloc` implementation says why this is sound.
#[inline]
fn before_allocation() {
    if flowgauge::ENABLED
        && let Ok(Some(tracer)) = TRACER.try_with(Cell::take)
    {
        tracer.run_guarded();
        let _ = TRACER.try_with(|slot| slot.set(Some(tracer)));
    }
}

impl Tracer {
    /// Never unwinds.
    fn run_guarded(&self) {
        // A panic hook allocates, and a second panic inside the hook would abort the process.
        if self.traces.has_panicked.get() || std::thread::panicking() {
            return;
        }
        if let Err(payload) = catch_unwind(AssertUnwindSafe(|| self.run())) {
            self.traces.has_panicked.set(true);
            // Dropping the payload could panic in its turn. At most one is leaked per worker.
            std::mem::forget(payload);
        }
    }

    fn run(&self) {
        let next = (self.next_identifier)();
        if next != self.seen.get() {
            self.take_backtrace(next);
        }
    }

    #[cold]
    fn take_backtrace(&self, next: usize) {
        let first = self.seen.replace(next);
        self.traces.is_installed.set(true);
        if let Ok(mut found) = self.traces.found.try_borrow_mut()
            && first < next
            && found.len() < MAX_BACKTRACES
        {
            found.push((first..next, frames::capture()));
        }
    }
}

/// Traces a worker until it is dropped.
///
/// The tracer needs a clone of the worker, and a worker with a live clone never shuts down. So the
/// guard belongs to the program, which drops it with the worker's closure, and not to a logger.
pub(crate) struct TracerGuard(Rc<Tracer>);

impl TracerGuard {
    pub(super) fn new(next_identifier: impl Fn() -> usize + 'static, traces: &Rc<Traces>) -> Self {
        let first = next_identifier();
        let tracer = Rc::new(Tracer {
            next_identifier: Box::new(next_identifier),
            seen: Cell::new(usize::MAX),
            traces: Rc::clone(traces),
        });
        let earlier = TRACER.replace(Some(ManuallyDrop::new(Rc::clone(&tracer))));
        drop(earlier.map(ManuallyDrop::into_inner));
        // If `SourceLines` is the program's allocator, this allocation sets `is_installed`.
        drop(std::hint::black_box(Box::new(0_u8)));
        tracer.seen.set(first);
        traces.is_tracing.set(true);
        Self(tracer)
    }
}

impl Drop for TracerGuard {
    fn drop(&mut self) {
        self.0.traces.is_tracing.set(false);
        match TRACER.take() {
            Some(own) if Rc::ptr_eq(&own, &self.0) => drop(ManuallyDrop::into_inner(own)),
            // A later worker on this thread has taken the slot.
            other => TRACER.set(other),
        }
    }
}

impl Traces {
    /// Sets the source location of each node that has no label. `nodes` must be sorted by identifier.
    pub(super) fn locate(&self, nodes: &mut [&mut Node], root: usize, shared: &Shared) {
        if self.has_panicked.get() {
            shared.warn(PANICKED);
        } else if self.is_installed.get() && !self.is_tracing.get() {
            shared.warn(DROPPED);
        }
        let found: Vec<_> = self
            .found
            .borrow_mut()
            .extract_if(.., |(identifiers, _)| identifiers.end > root)
            .collect();
        let (mut tried, mut placed) = (false, false);
        for (identifiers, addresses) in found {
            for node in within(nodes, &identifiers)
                .iter_mut()
                .filter(|node| node.location.is_none())
            {
                node.location = frames::caller(&addresses);
                (tried, placed) = (true, placed || node.location.is_some());
            }
        }
        if tried && !placed {
            shared.warn(NO_DEBUG_INFO);
        }
    }
}

#[cfg(test)]
mod tests;
