//! The real allocator, with stand-ins for what a release of timely might do in `peek_identifier`.

use std::cell::{Cell, RefCell};
use std::hint::black_box;
use std::panic::{catch_unwind, panic_any};
use std::rc::Rc;

use flowgauge::{Run, testing::ManualRun};

use super::{PANICKED, SourceLines, TracerGuard, Traces};
use crate::shared::Shared;

#[global_allocator]
static ALLOCATOR: SourceLines = SourceLines::system();

fn allocate() {
    assert_eq!(*black_box(Box::new(7_u64)), 7);
}

/// A tracer whose counter runs `misbehave` the next `times` that an allocation reads it.
fn tracer(misbehave: impl Fn() + 'static) -> (TracerGuard, Rc<Traces>, Rc<Cell<usize>>) {
    let (traces, times) = (Rc::default(), Rc::new(Cell::new(0_usize)));
    let left = Rc::clone(&times);
    let counter = move || {
        if left.get() > 0 {
            left.set(left.get() - 1);
            misbehave();
        }
        0
    };
    (TracerGuard::new(counter, &traces), traces, times)
}

#[test]
fn an_allocation_while_the_counter_is_borrowed_ends_tracing_with_a_warning() {
    let (counter, traces) = (Rc::new(RefCell::new(0)), Rc::default());
    let read = Rc::clone(&counter);
    let _guard = TracerGuard::new(move || *read.borrow(), &traces);
    *counter.borrow_mut() += 1;
    allocate();
    {
        let mut borrowed = counter.borrow_mut();
        *borrowed += 1;
        allocate();
    }
    allocate();
    let traced: Vec<_> = (traces.found.take().into_iter())
        .map(|(identifiers, _)| (identifiers.start, identifiers.end))
        .collect();
    assert_eq!(traced, [(0, 1)]);

    let run = ManualRun::start(Run::builder("test").serve(false)).unwrap();
    traces.locate(&mut [], 0, &Shared::new(&run));
    assert_eq!(run.sample()["warnings"][0], PANICKED);
}

#[test]
fn a_panic_whose_payload_panics_when_dropped_stays_in_the_allocator() {
    struct PanicsWhenDropped;
    impl Drop for PanicsWhenDropped {
        fn drop(&mut self) {
            panic!("dropped");
        }
    }
    let (_guard, traces, times) = tracer(|| panic_any(PanicsWhenDropped));
    times.set(5);
    allocate();
    allocate();
    assert!(traces.has_panicked.get());
    assert_eq!(times.get(), 4);
}

#[test]
fn a_counter_that_allocates_is_not_entered_again() {
    let (_guard, traces, times) = tracer(allocate);
    times.set(5);
    allocate();
    assert_eq!(times.replace(0), 4);
    assert!(!traces.has_panicked.get());
}

#[test]
fn a_counter_that_drops_the_guard_outlives_it() {
    let slot = Rc::new(Cell::new(None));
    let (taken, alive) = (Rc::clone(&slot), Rc::downgrade(&slot));
    let (guard, traces, times) = tracer(move || drop(taken.take()));
    slot.set(Some(guard));
    drop(slot);
    times.set(1);
    allocate();
    assert!(!traces.is_tracing.get());
    assert_eq!(alive.strong_count(), 1);
}

#[test]
fn the_counter_is_not_read_while_the_program_panics() {
    struct AllocatesWhenDropped(Rc<Cell<usize>>);
    impl Drop for AllocatesWhenDropped {
        fn drop(&mut self) {
            self.0.set(1);
            allocate();
            assert_eq!(self.0.replace(0), 1);
        }
    }
    let (_guard, _, times) = tracer(|| {});
    let local = std::panic::AssertUnwindSafe(AllocatesWhenDropped(times));
    let outcome = catch_unwind(move || {
        let _local = { local };
        panic!("the program's own");
    });
    assert!(outcome.is_err());
}
