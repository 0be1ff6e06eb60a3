//! From a run's cells to its snapshots.
//!
//! | Module | Job | Runs on |
//! |---|---|---|
//! | `registry` | Gives each operator, worker, link and channel its position and its cell | The engine's threads |
//! | `thread`, `looks`, `allowance` | Decide when each run is sampled, and when its threads are looked at in between | The sampler's thread |
//! | `scan`, `kernel` | Read the cells, and the system's figures, into a sample | The sampler's thread |
//! | `observer` | Folds the sample into a snapshot, and passes both to each [`Sink`] | The sampler's thread |
//! | `log` | Carries tracing events to the host's subscriber | A thread of its own |
//!
//! The engine's threads and the sampler's share cells, atomics and queues, and no lock.

mod allowance;
mod kernel;
pub(crate) mod log;
mod looks;
mod observer;
mod registry;
mod scan;
mod sink;
mod thread;

pub(crate) use log::Log;
pub(crate) use observer::Observer;
pub(crate) use registry::{
    ChannelKey, CompactKey, FirstWake, FirstWakeCell, GaugeCell, OperatorCore, POLL_THREADS,
    Registration, Role, RunCore, WorkerRow,
};
pub(crate) use sink::{Sink, Tick};
pub(crate) use thread::{Command, admit, end_all};
