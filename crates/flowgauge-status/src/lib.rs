//! The pure core of flowgauge: from samples to status.
//!
//! A [`Pipeline`] takes a run's topology and samples and yields one immutable [`Snapshot`] per sample.
//! A snapshot holds the [`Status`], and a [`Feed`] turns snapshots into the [`Event`]s that one
//! reader still needs. A live run, a cluster and a replayed file all take this one path.
//!
//! The way through has no arrow back: `fold` makes the figures that `model` declares, `analysis`
//! draws conclusions from them, and `event` encodes the result.
//!
//! Invariants:
//! - There is no I/O, no clock and no thread here. Time comes from the samples.
//! - No input causes a panic, and nothing recurses over the graph.
//! - What cannot be measured is `None`, never 0.

mod analysis;
mod condense;
mod distribution;
mod dormant;
mod event;
mod fold;
mod headline;
pub mod input;
mod model;
pub mod names;
pub mod numbers;
mod pipeline;
mod settings;
mod snapshot;
#[cfg(feature = "testing")]
#[doc(hidden)]
pub mod testing;
mod time_totals;
pub mod words;

pub use analysis::forecast::{
    Change, Forecast, ForecastError, Limit, LimitKind, fewest_workers, forecast,
};
pub use event::{Event, EventKind, Feed};
pub use fold::FoldError;
pub use headline::{OtherParts, Throughput};
pub use model::*;
pub use pipeline::Pipeline;
pub use settings::Settings;
pub use snapshot::Snapshot;
pub use time_totals::StateSeconds;
