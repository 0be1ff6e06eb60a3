//! What the engine's threads run: the writers of the cells.
//!
//! A hook takes no lock and never waits. Only starting or ending a worker, channel or lane takes a lock,
//! and the sampler takes none of those.

mod channel;
mod first_polls;
mod lane;
mod pending;
mod pool;
pub(crate) mod records;
pub(crate) mod refusals;
mod relay;
pub(crate) mod slot;
#[cfg(feature = "tracing")]
pub(crate) mod spans;
pub(crate) mod spares;
pub(crate) mod stack;
pub(crate) mod task;
pub(crate) mod waker;
mod worker;
pub(crate) mod wrapped;

pub(crate) use channel::{AnonymousWait, ChannelCore};
pub(crate) use lane::LaneCore;
pub(crate) use pending::WaitReason;
pub(crate) use worker::WorkerCore;
