//! The cells that flowgauge's hooks store into, and that its sampler reads.
//!
//! - A cell has one writer, which counts with plain loads and stores.
//!   The exceptions are [`ChannelCell`]'s wait clocks and refusals, [`WorkerCell::wake`],
//!   [`WakerTotals`], [`NamedWaits`], [`SlotCell`], [`ThreadSet`], [`TouchedRows`], [`QueueTimer`] and [`SharedHistogram`],
//!   none of which is written for each message of a fast drop-in channel.
//!   A [`Counter`] gives each of its threads a cell of its own, up to a bound.
//! - A writer never waits. A reader retries a bounded number of times and then gives up.
//!   [`Spares`] has locks, which only the start and the end of a worker take.
//! - What several threads may make on first use is in a [`OnceBox`]. A `OnceLock` would wait for the thread that
//!   fills it, and a forked child does not have that thread.
//! - Times are nanoseconds on one [`Clock`].
//! - There is no I/O here, and no thread starts unless another crate asks [`spawn`] for it.
//!
//! This crate is a part of `flowgauge` and has no stable interface of its own.

mod activity;
mod channel;
mod clock;
mod counter;
mod counts;
mod cpu;
mod fallback;
pub mod fast_path;
mod fork;
mod histogram;
mod lane;
mod lives;
#[cfg(all(test, flowgauge_loom))]
mod models;
mod named_waits;
mod ports;
mod relay;
mod seqlock;
mod shared_histogram;
mod signals;
mod slab;
mod slots;
mod spares;
#[cfg(all(test, flowgauge_loom))]
mod striped_models;
mod sync;
#[cfg(all(test, flowgauge_loom))]
mod task_models;
mod threads;
mod ticks;
#[cfg(all(test, flowgauge_loom))]
mod timer_models;
mod touched;
mod wait_clock;
#[cfg(all(test, flowgauge_loom))]
mod wait_models;
mod wakers;
mod worker;

pub use activity::{ActivityKind, PackedActivity, Target};
pub use channel::queue_timer::{EarlyMark, QueueTimer, QueueWait};
pub use channel::{ChannelCell, ChannelReading, ReceiveWriter, SendWriter, Side};
pub use clock::{Clock, ManualClock};
pub use counter::{Counter, LocalCounter, WeakCounter};
pub use counts::Counts;
pub use cpu::{CpuMeter, process_cpu_nanos, thread_affinity};
pub use fork::{CloseOnFork, PerProcess, Process};
pub use histogram::{BUCKETS, Histogram};
pub use lane::LaneCell;
pub use lives::Lives;
pub use named_waits::{NAMED_WAITS, NamedWaits};
pub use once_cell::race::OnceBox;
pub use ports::{Direction, MAX_PORTS, PortCell};
pub use relay::{Relay, WakeHook};
pub use shared_histogram::{Durations, SharedHistogram};
pub use signals::{spawn, without_signals};
pub use slab::{Slab, Slot};
pub use slots::{ReadyMark, SlotCell, SlotCounts};
pub use spares::Spares;
pub use threads::{THREAD_SLOTS, ThreadReading, ThreadSet, ThreadSlot, ThreadTable};
pub use touched::{List, TouchedRows, WorkerBit};
pub use wait_clock::{WaitClock, WaitReading};
pub use wakers::{WAKERS, WakerTotals};
pub use worker::{Lifecycle, Times, WorkerCell, WorkerReading, WorkerWriter};
