//! Shows which operator or link holds a running dataflow back, and what would help.
//!
//! An engine declares its [`Run`], its [`Operator`]s and their [`Link`]s, and reports what its
//! workers do. A sampler thread reads those reports and sends the status to a [`Bus`], to websocket
//! clients and to a run file.
//!
//! ```no_run
//! use flowgauge::{Run, Size};
//!
//! let run = Run::builder("etl").start()?;
//! let (read, count) = (run.operator("read"), run.operator("count"));
//! let (lines, received) = run.link(&read, &count).credit_channel::<String>(64 * 1024);
//!
//! let counter = std::thread::spawn(move || {
//!     let _worker = count.enter();
//!     received.count()
//! });
//! let worker = read.enter();
//! for line in ["one", "two"] {
//!     lines.send(line.to_owned(), Size::bytes(line.len() as u64))?;
//! }
//! drop((worker, lines));
//! assert_eq!(counter.join().unwrap(), 2);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To report | Use |
//! |---|---|
//! | The engine's own flow control | [`SendProbe`], [`ReceiveProbe`] |
//! | The engine's own scheduler | [`Worker`], [`Activity`], [`Lane`] |
//! | Threads and tasks | [`Operator::enter`], [`FutureExt`], [`current`] |
//! | Any channel that you keep | [`Link::send`], [`Link::recv`], [`Link::reply`] |
//! | Work that runs N at once | [`FutureExt::in_slot`], [`Operator::slot`] |
//! | From a library | [`operator()`], [`link()`], [`Run::install`] |
//! | crossbeam, std and tokio channels | `channel`, with the feature `crossbeam`, `std-mpsc` or `tokio` |
//! | `tracing` spans | `SpanSteps`, with the feature `tracing` |
//! | How long a record takes from end to end | [`Stamp`] |
//! | A pipeline with no flow control yet | [`credit`] |
//!
//! # Off and on
//!
//! Nothing is observed without the `enabled` feature. The same code then compiles, every probe is
//! zero-sized, no thread starts, and channels still carry their data.
//!
//! # What the host can rely on
//!
//! - A hook takes no lock and never waits. Counting a message is a store into memory that only the
//!   calling thread writes, with two exceptions on the drop-in channels. A thread's first message at
//!   a channel end allocates that memory. And once an end has no room for more threads (64 at most),
//!   further threads share counters, with atomic additions.
//! - About 2,000 messages a second of each channel are timed, which reads the clock at both ends.
//! - Declaring and ending things takes a lock that only the engine's own threads use.
//! - Only the end of a run waits for the sampler and its consumers, and for a bounded time.
//! - flowgauge's threads take no asynchronous signal, and its writes raise none.
//! - Going past a limit leaves a warning in the status, and never fails the engine.

// The map of the source. A layer imports only the layers above it in this table, and
// `.ci/checks/layers` fails on any circle.
//
// | Layer                 | Job                                                                     |
// |-----------------------|-------------------------------------------------------------------------|
// | `switch`              | The macros by which `enabled` turns a body on or off                    |
// | `types/`              | Plain values: activities, sizes, credit, errors, settings and limits    |
// | `sampler/`            | The registry of cells, the thread that reads them, and the `Sink` trait |
// | `hooks/`              | What the engine's threads run. They get their cells from the registry   |
// | `sinks/`              | The bus, the server, the recorder, the collector's client and the log   |
// | `environment`         | Fills in a run's settings from the `FLOWGAUGE_*` variables              |
// | `lifecycle`           | Starts a run with its sinks, and ends it                                |
// | `run`, `worker`, …    | The public handles, one to a file, and `builder/` with the settings     |
// | `channel/`, `credit/` | The channels. Like an engine's own, they are built on the handles       |
//
// `sampler/`, `hooks/`, `sinks/`, `environment` and `lifecycle` exist only while on.

// While off, the bodies that would use a function's arguments and a guard's fields are left out.
#![cfg_attr(
    not(feature = "enabled"),
    allow(unused_variables, unused_mut, dead_code)
)]

#[macro_use]
mod switch;

mod builder;
#[cfg(any(feature = "crossbeam", feature = "std-mpsc", feature = "tokio"))]
pub mod channel;
pub mod credit;
pub mod current;
#[cfg(feature = "enabled")]
mod environment;
mod flow;
mod gauge;
mod hold;
#[cfg(feature = "enabled")]
mod hooks;
mod installed;
mod lane;
#[cfg(feature = "enabled")]
mod lifecycle;
mod link;
mod meter;
#[cfg(feature = "serve")]
mod mount;
mod operator;
mod run;
#[cfg(all(
    test,
    feature = "testing",
    feature = "crossbeam",
    feature = "std-mpsc",
    feature = "tokio"
))]
mod sample_tests;
#[cfg(feature = "enabled")]
mod sampler;
mod server;
mod signals;
#[cfg(feature = "enabled")]
mod sinks;
mod slot;
#[cfg(feature = "tracing")]
mod spans;
mod stamp;
#[cfg(feature = "stream")]
mod stream;
mod task;
#[cfg(feature = "testing")]
pub mod testing;
mod types;
mod verdict;
mod wait;
mod worker;
mod wrapped;

pub use builder::RunBuilder;
pub use flow::{ReceiveProbe, SendProbe};
pub use gauge::{Combine, Gauge};
pub use hold::Hold;
pub use installed::{link, operator};
pub use lane::Lane;
pub use link::Link;
#[cfg(feature = "serve")]
pub use mount::Mount;
pub use operator::{Operator, OperatorSpec, Scope};
pub use run::Run;
pub use server::Server;
pub use signals::without_signals;
/// For flowgauge's own crates. It is no part of the stable interface.
#[cfg(all(feature = "enabled", feature = "collector"))]
#[doc(hidden)]
pub use sinks::collector::Remote;
pub use slot::{InSlot, Slot};
#[cfg(feature = "tracing")]
pub use spans::SpanSteps;
pub use stamp::Stamp;
pub use task::{FutureExt, InWorker, WaitsAs};
pub use types::{
    Activity, ApplyError, Bus, BusError, ChannelId, Credit, Error, Event, EventKind, Moment,
    ServeError, Size, Suggestion, Threshold, Unit,
};
pub use verdict::{Verdict, VerdictKind};
pub use worker::{During, Entered, Step, Worker};
pub use wrapped::Outcome;

/// Whether the `enabled` feature is on. An adapter can skip work of its own while it is not.
pub const ENABLED: bool = cfg!(feature = "enabled");
