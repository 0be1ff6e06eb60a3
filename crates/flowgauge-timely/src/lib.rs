//! Shows where a timely or differential dataflow spends its time, and why it is stuck.
//!
//! Add one line to each worker, before it builds a dataflow:
//!
//! ```no_run
//! use timely::dataflow::operators::{Inspect, ToStream};
//!
//! timely::execute(timely::Config::process(2), |worker| {
//!     let _status = flowgauge_timely::attach(worker);
//!     worker.dataflow::<u64, _, _>(|scope| {
//!         (0..10).to_stream(scope).container::<Vec<_>>().inspect(|number| println!("{number}"));
//!     });
//! })
//! .unwrap();
//! ```
//!
//! Nothing is observed, and timely's logging stays off, unless the program turns on the `enabled`
//! feature of `flowgauge`.
//!
//! | To | Use |
//! |---|---|
//! | Choose the run's name and settings, or read its report | [`Computation`] |
//! | See source lines | [`here`], [`at`], or the `allocator` feature |
//! | Find who holds the frontier with a timestamp type of your own | [`Attached::timestamp`] |
//! | Keep a logger of your own | [`Attached::tee`] |
//! | See the sizes of arrangements | The `differential` feature |
//! | See which operator a silent worker is in | The `signal` feature |
//!
//! # How it works
//!
//! Each worker turns its own log into calls of flowgauge's hooks, on its own thread. One thread per
//! computation looks four times a second for silent workers and for who holds the frontier. It shares
//! no lock with the workers for longer than it takes to swap two lists.

#[cfg(feature = "differential")]
mod arrangements;
mod attach;
mod computation;
mod frontier;
mod lines;
mod logs;
mod outline;
mod plan;
mod record;
mod watch;

pub use attach::{Attached, attach};
pub use computation::Computation;
#[cfg(feature = "allocator")]
pub use lines::allocator::SourceLines;
pub use lines::labels::{at, here};

/// Locks a mutex whose contents stay valid whatever its last holder did.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex
        .lock()
        .unwrap_or_else(std::sync::PoisonError::into_inner)
}
