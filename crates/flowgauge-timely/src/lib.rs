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
//! Each worker turns its own log into calls of flowgauge's hooks, on its own thread (`record`). One
//! thread per computation, the watcher, checks four times a second for silent workers and for who holds
//! the frontier (`watch`). It shares no lock with the workers for longer than it takes to swap two
//! lists.
//!
//! A module imports only from the rows below its own.
//!
//! | Modules | Job |
//! |---|---|
//! | `computation`, then `attached` | The public handles |
//! | `progress`, `arrangements` | Read the progress logs, and differential's log |
//! | `record` | Reads the `"timely"` log |
//! | `lines`, `watch` | Source lines, and the watcher |
//! | `shared` | What the workers and the watcher share |
//! | `frontier`, `heartbeat` | Who holds the frontier, and when each worker last reported |
//! | `graph`, `imports` | A dataflow's operators in the run, and the traces that it imports |
//! | `plan`, `logs` | A dataflow's shape, and listening to a log |

#[cfg(feature = "differential")]
mod arrangements;
mod attached;
mod computation;
mod frontier;
mod graph;
mod heartbeat;
#[cfg(feature = "differential")]
mod imports;
mod lines;
mod logs;
mod plan;
mod progress;
mod record;
mod shared;
mod watch;

pub use attached::Attached;
pub use computation::{Computation, attach};
#[cfg(feature = "allocator")]
pub use lines::allocator::SourceLines;
pub use lines::labels::{at, here};

/// Locks a mutex whose contents stay valid whatever its last holder did.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex
        .lock()
        .unwrap_or_else(std::sync::PoisonError::into_inner)
}
