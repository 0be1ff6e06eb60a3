//! All that is kept of the newest sample: enough for the live status and for the report.

use std::{ops::RangeInclusive, sync::Arc};

use flowgauge_proto::Sample;

use super::{
    channels::{self, LinkReading},
    coverage::Missing,
    detail::Parts,
    gauges::Gauges,
    history::Counters,
    records,
    shape::Shape,
    threads::{self, Threads},
    workers::{OperatorReading, WorkerReader},
};
use crate::model::State;

/// As many warnings, and as many holds, as a sample may carry.
pub const NOTES: usize = 32;

/// From the smallest quota that a cgroup can have, to more than any cluster has.
const CORES: RangeInclusive<f64> = 1e-3..=1e9;

#[derive(Debug, Default)]
pub(crate) struct Reading {
    pub(crate) sequence: u64,
    /// The lengths of the sample's lists of operators, workers and channels.
    pub(crate) rows: [usize; 3],
    pub(crate) state: State,
    pub(crate) error: Option<String>,
    pub(crate) warnings: Vec<String>,
    /// As the engine gave them: their positions are not checked.
    pub(crate) holds: Vec<flowgauge_proto::Hold>,
    pub(crate) missing: Missing,
    pub(crate) cores: Option<f64>,
    pub(crate) counters: Arc<Counters>,
    pub(crate) operators: Vec<OperatorReading>,
    pub(crate) links: Vec<LinkReading>,
    pub(crate) threads: Threads,
    pub(crate) parts: Arc<Parts>,
}

impl Reading {
    /// Reads `sample` as of the time `at`, with the window that begins at `from`.
    pub(crate) fn new(
        shape: &Shape,
        sample: &Sample,
        at: u64,
        from: &Counters,
        reader: &mut WorkerReader,
    ) -> Self {
        let cpu = sample.cpu.unwrap_or_default();
        let mut counters = Counters {
            at,
            process_cpu: cpu.process_nanos,
            idle_cpu: (cpu.idle_nanos, cpu.idle_watched_nanos),
            unheard: (sample.coverage.as_ref()).map_or(0, |coverage| coverage.unheard_nanos),
            input_wait: (sample.lanes.iter())
                .filter_map(|lane| lane.input_wait_nanos)
                .reduce(u64::saturating_add),
            ..Counters::default()
        };
        let mut parts = Parts::default();
        parts.gauges = Gauges::read(sample);
        let mut operators = reader.read(shape, sample, &mut counters, &mut parts);
        let links = channels::read(shape, sample, &operators, from, &mut counters, &mut parts);
        records::complete(shape, &links, &mut operators, &mut counters);
        Self {
            sequence: sample.sequence,
            rows: rows(sample),
            state: match sample.state().into() {
                State::Unknown | State::Ready => State::Running,
                state => state,
            },
            error: (!sample.error.is_empty()).then(|| sample.error.clone()),
            warnings: sample.warnings.iter().take(NOTES).cloned().collect(),
            holds: sample.holds.iter().take(NOTES).cloned().collect(),
            missing: Missing::read(shape, sample, at),
            cores: cpu.cores.filter(|cores| CORES.contains(cores)),
            counters: Arc::new(counters),
            operators,
            links,
            threads: threads::read(shape, sample),
            parts: Arc::new(parts),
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
