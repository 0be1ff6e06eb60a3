//! All that is kept of the newest sample: enough for the live status and for the report.

use std::sync::Arc;

use flowgauge_proto::Sample;

use super::{
    causes::CauseCounters,
    channels::{self, LinkAggregate},
    coverage::Missing,
    detail::DetailRows,
    gauges::Gauges,
    history::Counters,
    index::TopologyIndex,
    processor::{self, CpuCounters, Machine},
    records,
    refusals::RefusalCounters,
    threads::{self, Threads},
    workers::{OperatorAggregate, WorkerAggregator},
};
use crate::model::{ByLink, ByOperator, PortStatus, State};

/// The most warnings, and the most holds, that are taken from one sample.
pub const MOST_NOTES: usize = 32;

#[derive(Debug, Default)]
pub(crate) struct Aggregate {
    pub(crate) sequence: u64,
    /// The lengths of the sample's lists of operators, workers and channels.
    pub(crate) rows: [usize; 3],
    pub(crate) state: State,
    pub(crate) error: Option<String>,
    pub(crate) warnings: Vec<String>,
    /// As the engine gave them. The operators that they name may not exist.
    pub(crate) holds: Vec<flowgauge_proto::Hold>,
    pub(crate) missing: Missing,
    pub(crate) machines: Vec<Machine>,
    pub(crate) counters: Arc<Counters>,
    pub(crate) operators: ByOperator<OperatorAggregate>,
    pub(crate) links: ByLink<LinkAggregate>,
    pub(crate) ports: Vec<PortStatus>,
    pub(crate) threads: Threads,
    pub(crate) details: Arc<DetailRows>,
}

impl Aggregate {
    /// Reads `sample` as of the time `at`, with the window that begins at `from`.
    pub(crate) fn new(
        topology: &TopologyIndex,
        sample: &Sample,
        at: u64,
        from: &Counters,
        aggregator: &mut WorkerAggregator,
    ) -> Self {
        let mut counters = Counters {
            at,
            causes: CauseCounters::read(sample),
            refusals: RefusalCounters::read(topology, sample),
            lane_cpu: sample.lanes.iter().map(|lane| lane.cpu_nanos).collect(),
            cpu: CpuCounters::read(sample),
            unheard: (sample.coverage.as_ref()).map_or(0, |coverage| coverage.unheard_nanos),
            input_wait: (sample.lanes.iter())
                .filter_map(|lane| lane.input_wait_nanos)
                .reduce(u64::saturating_add),
            ..Counters::default()
        };
        let mut details = DetailRows::default();
        details.gauges = Gauges::read(sample);
        let mut operators = aggregator.read(topology, sample, &mut counters, &mut details);
        let links = channels::read(
            topology,
            sample,
            &operators,
            from,
            &mut counters,
            &mut details,
        );
        let ports = records::complete(topology, &links, &mut operators, &mut counters);
        Self {
            sequence: sample.sequence,
            rows: rows(sample),
            state: match sample.state().into() {
                State::Unknown | State::Ready => State::Running,
                state => state,
            },
            error: (!sample.error.is_empty()).then(|| sample.error.clone()),
            warnings: sample.warnings.iter().take(MOST_NOTES).cloned().collect(),
            holds: sample.holds.iter().take(MOST_NOTES).cloned().collect(),
            missing: Missing::read(topology, sample, at),
            machines: processor::machines(sample),
            counters: Arc::new(counters),
            operators,
            links,
            ports,
            threads: threads::read(topology, sample),
            details: Arc::new(details),
        }
    }
}

/// How many operator, worker and channel rows a sample has.
pub fn rows(sample: &Sample) -> [usize; 3] {
    [
        sample.operators.len(),
        sample.workers.len(),
        sample.channels.len(),
    ]
}
