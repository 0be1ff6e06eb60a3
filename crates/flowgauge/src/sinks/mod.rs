//! The consumers of a run's samples.
//!
//! The sampler's thread hands each of them the newest tick. Each does its slow work on another thread.

#[cfg(feature = "serve")]
pub(crate) mod apply;
mod bus;
#[cfg(feature = "collector")]
pub(crate) mod collector;
pub(crate) mod exit;
#[cfg(all(feature = "collector", feature = "record"))]
mod fallback;
mod flush;
mod log;
#[cfg(feature = "record")]
mod record;
#[cfg(feature = "serve")]
pub(crate) mod serve;

use std::sync::Arc;

pub(crate) use self::flush::FinalFlush;
pub(crate) use self::log::VerdictLog;
use crate::sampler::{RunCore, Sink};
use crate::types::{Config, Error};

/// The consumers that `config` asks for.
pub(crate) fn open(config: &Config, run: &Arc<RunCore>) -> Result<Vec<Arc<dyn Sink>>, Error> {
    let mut sinks: Vec<Arc<dyn Sink>> = Vec::new();
    #[cfg(feature = "collector")]
    let collector = collector::Destination::of(config)?;
    // Unless the program has said whether to store the run, it is stored if the collector does not take it.
    #[cfg(all(feature = "collector", feature = "record"))]
    let fallback =
        Some(config).filter(|it| it.record.wanted.is_none() && it.record.folder.is_none());
    #[cfg(feature = "collector")]
    let config = &match &collector {
        Some(destination) => std::borrow::Cow::Owned(destination.local_config(config)),
        None => std::borrow::Cow::Borrowed(config),
    };
    #[cfg(feature = "serve")]
    sinks.extend(serve::open(
        config,
        run,
        collector.as_ref().map(|destination| destination.page()),
    )?);
    #[cfg(all(feature = "collector", not(feature = "serve")))]
    if let Some(destination) = &collector {
        run.server
            .get_or_init(|| Err(crate::ServeError::Collected(destination.page())));
    }
    // The recorder is flushed first, so that a slow client cannot use up the time in which a run must
    // be stored.
    #[cfg(feature = "record")]
    if let Some(recording) = record::open(config, run, !sinks.is_empty())? {
        sinks.insert(0, Arc::new(recording));
    }
    sinks.extend(
        config
            .buses
            .iter()
            .filter_map(|bus| bus::subscribe(bus, run)),
    );
    // Last, since a network is the likeliest to use up the time that the end of a run may take.
    #[cfg(feature = "collector")]
    if let Some(sink) = collector.map(|destination| destination.open(run)) {
        #[cfg(feature = "record")]
        if let Some(config) = fallback {
            // First, as the recorder would be.
            sinks.insert(0, Arc::new(fallback::Fallback::new(sink, config, run)));
            return Ok(sinks);
        }
        sinks.extend(sink.map(|sink| Arc::new(sink) as _));
    }
    Ok(sinks)
}
