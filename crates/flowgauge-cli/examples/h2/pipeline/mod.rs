//! `produce -> consume`, with one HTTP/2 stream from each worker to its opposite.

mod proxy;
mod receive;
mod send;

use std::net::SocketAddr;
use std::time::Duration;
use std::{io, thread};

use flowgauge::{Link, Operator, Run};
use tokio::runtime::{Builder, Handle};

pub(crate) use self::{receive::receive, send::send};

const STREAMS: u32 = 2;

#[derive(Clone, Copy, clap::ValueEnum)]
pub(crate) enum Case {
    /// The receiver works 4 ms for each chunk
    SlowReader,
    /// Windows of 8 KiB, behind a proxy that holds everything for 20 ms
    LongWire,
}

impl Case {
    /// The address by which the sender is to reach a `receiver`.
    pub(crate) fn way_to(self, receiver: SocketAddr) -> io::Result<SocketAddr> {
        match self {
            Self::SlowReader => Ok(receiver),
            Self::LongWire => proxy::start(receiver, Duration::from_millis(20)),
        }
    }

    /// Each stream's window in bytes, and the receiver's work per chunk.
    fn receiver(self) -> (u32, Duration) {
        match self {
            Self::SlowReader => (128 * 1024, Duration::from_millis(4)),
            Self::LongWire => (8 * 1024, Duration::ZERO),
        }
    }
}

/// Both processes declare the same operators, and name a stream's channel by the same workers. That
/// is how a collector knows which halves belong together.
fn describe(run: &Run, stream: u32) -> (Operator, Link, Operator) {
    let (produce, consume) = (run.operator("produce"), run.operator("consume"));
    let link = run.link(&produce, &consume).between(stream, stream);
    (produce, link, consume)
}

/// A runtime on a thread of its own, so that a connection goes on while workers block.
fn network() -> io::Result<Handle> {
    let runtime = Builder::new_current_thread().enable_all().build()?;
    let handle = runtime.handle().clone();
    thread::Builder::new().spawn(move || runtime.block_on(std::future::pending::<()>()))?;
    Ok(handle)
}
