//! The cells that flowgauge's hooks store into, and that its sampler reads.
//!
//! - A cell has one writer, which counts with plain loads and stores.
//!   The exceptions are [`ChannelCell`]'s wait clocks and [`WorkerCell::wake`]. A [`Counter`] gives
//!   each of its threads a cell of its own, up to a bound.
//! - A writer never waits. A reader retries a bounded number of times and then gives up.
//! - Times are nanoseconds on one [`Clock`].
//! - There is no I/O and no thread here.
//!
//! This crate is a part of `flowgauge` and has no stable interface of its own.

mod channel;
mod clock;
mod counter;
mod cpu;
mod doing;
mod lane;
mod lengths;
#[cfg(all(test, flowgauge_loom))]
mod models;
mod ports;
mod seqlock;
mod slab;
mod sync;
mod tally;
#[cfg(all(test, flowgauge_loom))]
mod tally_models;
mod wait_clock;
mod worker;

pub use channel::{ChannelCell, ChannelReading, Counts, ReceiveWriter, SendWriter, Side, Unit};
pub use clock::{Clock, ManualClock};
pub use counter::{AtHand, Counter, WeakCounter};
pub use cpu::{CpuMeter, process_cpu_nanos};
pub use doing::{Activity, Doing, Target};
pub use lane::LaneCell;
pub use lengths::{BUCKETS, Lengths};
pub use ports::{Direction, MAX_PORTS, PortCell};
pub use slab::{Slab, Slot};
pub use wait_clock::{WaitClock, Waited};
pub use worker::{Life, Times, WorkerCell, WorkerReading, WorkerWriter};
