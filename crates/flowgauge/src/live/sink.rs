//! The consumers of a run's samples.

use std::sync::Arc;
use std::time::{Duration, Instant};

use flowgauge_proto::{Sample, Topology};
use flowgauge_status::Snapshot;

use super::{Config, RunCore, bus};
use crate::Error;

/// What one sample of a run brought.
#[allow(dead_code, reason = "each field is for the sinks of some feature")]
pub(crate) struct Tick<'a> {
    /// What has been added since the tick before, if anything.
    pub(crate) topology: Option<&'a Topology>,
    /// The sampler reuses it for the next tick, and must copy it if a sink still holds it then.
    pub(crate) sample: &'a Arc<Sample>,
    pub(crate) snapshot: &'a Arc<Snapshot>,
    /// How long reading and folding took.
    pub(crate) cost: Duration,
}

/// A consumer of one run.
pub(crate) trait Sink: Send + Sync {
    /// Takes a tick, on the sampler's thread. It must never wait, and must not run the host's code.
    fn accept(&self, tick: &Tick<'_>);

    /// Waits until the run's last tick has been passed on, or until `deadline`. It is called once,
    /// on the thread that ends the run or on one that waits in its place.
    fn flush(&self, deadline: Instant);
}

/// The consumers that `config` asks for.
pub(super) fn open(config: &Config, run: &Arc<RunCore>) -> Result<Vec<Arc<dyn Sink>>, Error> {
    let mut sinks: Vec<Arc<dyn Sink>> = Vec::new();
    #[cfg(feature = "serve")]
    let collector = super::collector::Plan::of(config)?;
    #[cfg(feature = "serve")]
    let config = &match &collector {
        Some(plan) => std::borrow::Cow::Owned(plan.leave_to_it(config)?),
        None => std::borrow::Cow::Borrowed(config),
    };
    #[cfg(not(feature = "serve"))]
    if config
        .env("FLOWGAUGE_COLLECTOR")?
        .is_some_and(|text| text != "off")
    {
        run.warn("FLOWGAUGE_COLLECTOR has no effect without flowgauge's feature `serve`.".into());
    }
    #[cfg(feature = "serve")]
    sinks.extend(super::serve::open(
        config,
        run,
        collector.as_ref().map(|plan| plan.page()),
    )?);
    // First in line, so that a slow client cannot use up the time in which a run must be stored.
    #[cfg(feature = "record")]
    sinks.splice(..0, super::record::open(config, run, !sinks.is_empty())?);
    sinks.extend(
        config
            .buses
            .iter()
            .filter_map(|bus| bus::subscribe(bus, run)),
    );
    // Last, since a network is the likeliest to use up the time that the end of a run may take.
    #[cfg(feature = "serve")]
    sinks.extend(collector.and_then(|plan| plan.open(run)));
    Ok(sinks)
}
