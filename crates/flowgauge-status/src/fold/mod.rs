//! Samples to figures. The fold draws no conclusions.
//!
//! Each sample is summed up once, into an [`Aggregate`]. A [`View`] compares that with earlier counters,
//! to give the figures of the recent window or of the whole run. What takes longer than a window to
//! see is followed by [`Trends`] and [`Pace`].

pub(crate) mod aggregate;
mod causes;
mod channels;
mod coverage;
pub(crate) mod detail;
mod error;
mod gauges;
mod heat;
mod helpers;
pub(crate) mod histogram;
pub(crate) mod history;
mod index;
mod lines;
mod links;
mod measures;
pub(crate) mod operators;
mod pace;
mod pauses;
mod pressure;
mod processor;
mod records;
mod refusals;
mod replace;
mod scopes;
mod slots;
mod slow_rates;
mod threads;
mod times;
mod timings;
mod trends;
pub(crate) mod validator;
mod view;
mod waits;
mod workers;

use std::sync::Arc;

use flowgauge_proto::{RunInfo, Sample, Topology};

pub use self::error::FoldError;
use self::{
    aggregate::Aggregate,
    detail::Detail,
    history::{Counters, History, Period},
    index::TopologyIndex,
    pace::Pace,
    timings::Timings,
    trends::Trends,
    validator::TopologyValidator,
    view::View,
    waits::SampledWaits,
    workers::WorkerAggregator,
};
pub(crate) use self::{
    replace::{Replacement, Sums},
    workers::add_ports,
};
use crate::model::{CurrentWaits, Graph, State};

/// What is kept of one run's topology and samples.
#[derive(Debug)]
pub(crate) struct Fold {
    validator: TopologyValidator,
    topology: TopologyIndex,
    history: History,
    trends: Trends,
    pace: Pace,
    timings: Timings,
    aggregator: WorkerAggregator,
    aggregate: Aggregate,
    /// The counters at the start of the recent window, and at the start of the run.
    window_start: Arc<Counters>,
    run_start: Arc<Counters>,
    /// The time of the sample before the newest.
    previous: u64,
}

impl Fold {
    pub(crate) fn new(info: &RunInfo) -> Self {
        Self {
            validator: TopologyValidator::default(),
            topology: TopologyIndex::default(),
            history: History::new(info),
            trends: Trends::new(info),
            pace: Pace::new(info),
            timings: Timings::new(info),
            aggregator: WorkerAggregator::default(),
            aggregate: Aggregate {
                state: State::Running,
                ..Aggregate::default()
            },
            window_start: Arc::default(),
            run_start: Arc::default(),
            previous: 0,
        }
    }

    /// Adds what is new in the topology. It shows from the next sample on.
    pub(crate) fn extend(&mut self, topology: &Topology) -> Result<(), FoldError> {
        self.check_running()?;
        self.validator.admit(topology)
    }

    /// Checks that `sample` may come next.
    pub(crate) fn check(&self, sample: &Sample) -> Result<(), FoldError> {
        self.check_running()?;
        let (sequence, latest) = (sample.sequence, self.aggregate.sequence);
        if sequence != 0 && sequence <= latest {
            return Err(FoldError::OutOfOrder { sequence, latest });
        }
        check_rows(sample, self.validator.rows(), self.aggregate.rows).map(drop)
    }

    /// Takes a sample that has passed [`check`](Self::check).
    pub(crate) fn push(&mut self, sample: &Sample) {
        self.topology.extend(self.validator.take_new());
        if let Some(coverage) = &sample.coverage {
            self.topology.cover(coverage);
        }
        self.topology.cover_wrapped(sample);
        self.previous = self.aggregate.counters.at;
        let now = sample.elapsed_nanos.max(self.previous);
        self.window_start = self.history.window_start(now);
        self.read(sample, now);
        if self.aggregate.missing.jumped_at > self.window_start.at {
            // Totals have jumped within the window, so a new window begins now.
            self.window_start = self.history.restart(&self.aggregate.counters);
            self.read(sample, now);
        }
        self.history.offer(&self.aggregate.counters);
        self.timings.push(&self.topology, sample, now);
        (self.pace).push(
            sample,
            &self.aggregate,
            self.previous,
            self.timings.recent(),
        );
        if !self.has_ended() {
            let window = Period {
                from: &self.window_start,
                to: &self.aggregate.counters,
            };
            self.trends.push(&self.topology, &self.aggregate, window);
        }
    }

    /// Ends a run whose samples stop without an end.
    pub(crate) fn interrupt(&mut self) {
        self.aggregate.state = State::Interrupted;
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.aggregate.state.has_ended()
    }

    /// The number of the newest sample.
    pub(crate) fn sequence(&self) -> u64 {
        self.aggregate.sequence
    }

    pub(crate) fn graph(&self) -> &Arc<Graph> {
        &self.topology.graph
    }

    /// The age of the oldest sample on which the live figures can depend. Latencies, and the rates and
    /// typical pauses of slow records, are the exception: they go back as far as they need.
    pub(crate) fn reach_nanos(&self) -> u64 {
        self.history.reach().max(self.trends.reach())
    }

    /// The source of the figures over the recent window. `sample` must be the newest.
    pub(crate) fn window<'a>(&'a self, sample: &'a Sample) -> View<'a> {
        View {
            period: Period {
                from: &self.window_start,
                to: &self.aggregate.counters,
            },
            whole_run: false,
            ..self.whole_run(sample)
        }
    }

    /// The same over the whole run so far.
    pub(crate) fn whole_run<'a>(&'a self, sample: &'a Sample) -> View<'a> {
        View {
            topology: &self.topology,
            aggregate: &self.aggregate,
            period: Period {
                from: &self.run_start,
                to: &self.aggregate.counters,
            },
            sample,
            trends: &self.trends,
            pace: &self.pace,
            timings: &self.timings,
            previous: self.previous,
            whole_run: true,
            state: self.aggregate.state,
        }
    }

    /// The waits in `sample`, which must be the newest.
    pub(crate) fn waits<'a>(&'a self, sample: &'a Sample) -> impl CurrentWaits + 'a {
        SampledWaits {
            topology: &self.topology,
            aggregate: &self.aggregate,
            sample,
        }
    }

    /// Single workers and channels: over the recent window, or over the whole run once it has ended.
    pub(crate) fn detail(&self) -> Detail {
        let from = if self.has_ended() {
            &self.run_start
        } else {
            &self.window_start
        };
        Detail {
            details: self.aggregate.details.clone(),
            slow_figures: self.pace.figures.clone(),
            from: from.clone(),
            to: self.aggregate.counters.clone(),
        }
    }

    fn read(&mut self, sample: &Sample, now: u64) {
        // The old value is freed first, so that the new one can reuse its memory.
        self.aggregate = Aggregate::default();
        self.aggregate = Aggregate::new(
            &self.topology,
            sample,
            now,
            &self.window_start,
            &mut self.aggregator,
        );
    }

    fn check_running(&self) -> Result<(), FoldError> {
        match self.aggregate.state {
            state if state.has_ended() => Err(FoldError::Ended(state)),
            _ => Ok(()),
        }
    }
}

/// Counts a sample's operator, worker and channel rows. Fails if a count is below that in `before`,
/// the sample before, or above that in `declared`, the topology.
pub fn check_rows(
    sample: &Sample,
    declared: [usize; 3],
    before: [usize; 3],
) -> Result<[usize; 3], FoldError> {
    let counts = aggregate::rows(sample);
    for (list, item) in ["operator", "worker", "channel"].into_iter().enumerate() {
        let (rows, declared, before) = (counts[list], declared[list], before[list]);
        if !(before..=declared).contains(&rows) {
            return Err(FoldError::Rows {
                item,
                rows,
                declared,
                before,
            });
        }
    }
    Ok(counts)
}
