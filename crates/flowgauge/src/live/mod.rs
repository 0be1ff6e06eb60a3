//! Everything that exists only while on.
//!
//! The engine's side: `run`, `registry`, `operator`, `channel`, `lane`, `worker`, `stack`, `pending`
//! and `task` hold the writers of the cells. The sampler's side: `scan` reads the cells into a
//! sample, `observer` folds it and hands it to each `sink`, and `sampler` decides when. The two sides
//! share cells, atomics and queues, and no lock.
//!
//! The sinks are `bus`, `serve`, `record` and `collector`, each with its own thread. `owner` starts a
//! run from its `config` and ends it, and `ending` waits for the sinks then.

mod bus;
mod channel;
#[cfg(feature = "serve")]
mod collector;
mod config;
mod ending;
mod gauge;
mod lane;
pub(crate) mod limits;
pub(crate) mod log;
mod observer;
mod operator;
mod owner;
mod pending;
#[cfg(feature = "record")]
mod record;
mod registry;
mod run;
mod sampler;
mod scan;
#[cfg(feature = "serve")]
pub(crate) mod serve;
mod sink;
#[cfg(feature = "tracing")]
pub(crate) mod spans;
pub(crate) mod stack;
mod state;
mod task;
mod verdict_log;
mod warnings;
mod worker;

pub(crate) use channel::{BareWait, ChannelCore, ChannelKey};
pub(crate) use config::Config;
pub(crate) use gauge::GaugeCell;
pub(crate) use lane::LaneCore;
pub(crate) use limits::clip;
pub(crate) use operator::OperatorCore;
#[cfg(feature = "testing")]
pub(crate) use owner::start_manual;
pub(crate) use owner::{RunOwner, start};
pub(crate) use pending::Note;
pub(crate) use run::RunCore;
pub(crate) use task::TaskProbe;
pub(crate) use worker::WorkerCore;
