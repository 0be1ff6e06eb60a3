//! What the sampler asks of a consumer. The consumers themselves are in `sinks`.

use std::sync::Arc;
use std::time::{Duration, Instant};

use flowgauge_proto::{Sample, Topology};
use flowgauge_status::Snapshot;

/// What one sample of a run brought.
#[allow(dead_code, reason = "each field is for the sinks of some feature")]
pub(crate) struct Tick<'a> {
    /// What has been added since the tick before, if anything.
    pub(crate) topology: Option<&'a Topology>,
    /// The sampler updates this sample in place at the next tick, and must copy it first if a sink has
    /// kept a clone.
    pub(crate) sample: &'a Arc<Sample>,
    pub(crate) snapshot: &'a Arc<Snapshot>,
    /// How long reading and folding took.
    pub(crate) cost: Duration,
}

/// A consumer of one run.
pub(crate) trait Sink: Send + Sync {
    /// Takes a tick, on the sampler's thread. It must never wait, and must not run the host's code.
    fn accept(&self, tick: &Tick<'_>);

    /// Waits until the run's last tick has been passed on, or until `deadline`. It is called on
    /// the thread that ends the run or on one that waits in its place.
    fn flush(&self, deadline: Instant);
}
