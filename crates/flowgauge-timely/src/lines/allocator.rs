//! Source lines with no edits.
//!
//! timely has no hook that runs while an operator is built, but building one allocates. The first
//! allocation after the worker has handed out an identifier is still inside the user's call.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::ptr::NonNull;
use std::rc::Rc;

use timely::worker::Worker;

use super::{frames, within};
use crate::computation::Shared;
use crate::plan::Node;

/// Backtraces that wait for their dataflow to be complete. Further operators get no line.
const WAITING: usize = 500_000;

const DROPPED: &str = "Source lines are missing, because what `attach` returns was dropped before the \
    dataflow was built. Keep it, as in `let _status = attach(worker);`.";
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

// SAFETY: Every call is passed on unchanged. `notice` does not unwind, and is over before the inner
// allocator is entered, so what it allocates itself never re-enters that one.
unsafe impl<A: GlobalAlloc> GlobalAlloc for SourceLines<A> {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        notice();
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

thread_local! {
    /// It has no destructor, so that reading it neither allocates nor fails while a thread ends.
    static TRACER: Cell<Option<NonNull<Tracer>>> = const { Cell::new(None) };
}

/// What a worker's tracer has found.
#[derive(Default)]
pub(super) struct Traces {
    /// Stretches of identifiers, each with its return addresses.
    found: RefCell<Vec<(Range<usize>, Vec<usize>)>>,
    /// Whether the wrapper is the program's allocator.
    is_installed: Cell<bool>,
    is_armed: Cell<bool>,
}

struct Tracer {
    worker: Worker,
    /// The identifier that the worker would hand out next, when the last backtrace was taken.
    seen: Cell<usize>,
    traces: Rc<Traces>,
}

#[inline]
fn notice() {
    if flowgauge::ENABLED
        && let Some(tracer) = TRACER.get()
    {
        // SAFETY: `Armed` clears the pointer before it frees the tracer, and cannot leave this thread.
        // The tracer is only ever shared.
        let tracer = unsafe { tracer.as_ref() };
        // This borrows a cell that timely borrows mutably only for an addition, which allocates nothing.
        let next = tracer.worker.peek_identifier();
        if next != tracer.seen.get() {
            tracer.trace(next);
        }
    }
}

impl Tracer {
    #[cold]
    fn trace(&self, next: usize) {
        // First, so that the allocations below find nothing new.
        let first = self.seen.replace(next);
        self.traces.is_installed.set(true);
        // An allocator must not unwind.
        let _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
            if let Ok(mut found) = self.traces.found.try_borrow_mut()
                && first < next
                && found.len() < WAITING
            {
                found.push((first..next, frames::capture()));
            }
        }));
    }
}

/// Traces a worker until it is dropped.
///
/// The tracer needs a clone of the worker, which must not outlive the worker's closure or the worker
/// would never shut down. So the program keeps this, and the loggers cannot.
pub(crate) struct Armed(Rc<Tracer>);

impl Armed {
    pub(super) fn new(worker: &Worker, traces: &Rc<Traces>) -> Self {
        let tracer = Rc::new(Tracer {
            worker: worker.clone(),
            seen: Cell::new(usize::MAX),
            traces: Rc::clone(traces),
        });
        TRACER.set(Some(NonNull::from(&*tracer)));
        // If the wrapper is installed, it sees this and says so.
        drop(std::hint::black_box(Box::new(0_u8)));
        tracer.seen.set(worker.peek_identifier());
        traces.is_armed.set(true);
        Self(tracer)
    }
}

impl Drop for Armed {
    fn drop(&mut self) {
        self.0.traces.is_armed.set(false);
        if TRACER.get() == Some(NonNull::from(&*self.0)) {
            TRACER.set(None);
        }
    }
}

impl Traces {
    /// Places those of `nodes` that have no label. They are in the order of their identifiers.
    pub(super) fn locate(&self, nodes: &mut [&mut Node], root: usize, shared: &Shared) {
        if self.is_installed.get() && !self.is_armed.get() {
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
