//! The pass over a sample's workers.

use std::ops::Range;

use flowgauge_proto::{
    self as proto, Activity, PortSample, Sample, WorkerSample, worker_sample::WaitsOn,
};

use super::{
    detail::{DetailRows, WorkerRow},
    helpers,
    histogram::{long_share, summarize},
    history::{Counters, OperatorCounters},
    index::{OperatorInfo, TopologyIndex},
    records::Volume,
    replace::items_in,
    times::Times,
};
use crate::model::{self, ByOperator, LengthSummary, OperatorId, State};

/// The most thread ids that an operator's status lists.
const MOST_THREAD_IDS: usize = 64;

/// One operator in the newest sample.
#[derive(Debug, Default)]
pub(crate) struct OperatorAggregate {
    /// As the engine reports it, or else derived from the workers. It ignores the run's state.
    pub(crate) state: State,
    /// Where its workers are in [`DetailRows::workers`].
    pub(crate) workers: Range<usize>,
    /// The most workers that it has had at once, and the most helpers.
    pub(crate) peak: u32,
    pub(crate) peak_helpers: u32,
    pub(crate) live: u32,
    /// Whether a worker has taken over the row of another.
    pub(crate) reuses_rows: bool,
    pub(crate) failures: u64,
    pub(crate) moved_at: u64,
    pub(crate) control: f64,
    /// Self time that is in no worker's times.
    pub(crate) helpers: f64,
    /// The rows of the threads that work for its workers. They are not among `workers`.
    pub(crate) helper_rows: Vec<u32>,
    pub(crate) is_per_item: bool,
    pub(crate) advice: Option<model::Name>,
    /// Whether the processor time of every worker is known.
    pub(crate) knows_cpu: bool,
    /// The sums over its workers' ports, by number.
    pub(crate) input_ports: Vec<PortSample>,
    pub(crate) output_ports: Vec<PortSample>,
    /// Where its input ports and its output ports are in `Aggregate::ports`.
    pub(crate) ports: [Range<usize>; 2],
    pub(crate) taken: Volume,
    pub(crate) sent: Volume,
    pub(crate) thread_ids: Vec<u32>,
    pub(crate) started_by: Option<OperatorId>,
    /// The number of its pool, and the pool's threads.
    pub(crate) pool: Option<(u32, u32)>,
    pub(crate) long_step_share: Option<f64>,
    pub(crate) steps: Option<LengthSummary>,
    pub(crate) blocked_waits: Option<LengthSummary>,
    pub(crate) starved_waits: Option<LengthSummary>,
    /// The longest that one of its workers has been blocked, in the wait that is open now.
    pub(crate) blocked_for: u64,
    /// The same for waits for input.
    pub(crate) starved_for: u64,
    /// The same for waits for a reply.
    pub(crate) reply_for: u64,
}

/// Sums up each operator's workers. It lives across samples only to reuse its buffers.
#[derive(Debug, Default)]
pub(crate) struct WorkerAggregator {
    /// One operator's open steps, blocked waits and starved waits.
    open: [Vec<u64>; 3],
}

impl WorkerAggregator {
    pub(crate) fn read(
        &mut self,
        topology: &TopologyIndex,
        sample: &Sample,
        counters: &mut Counters,
        details: &mut DetailRows,
    ) -> ByOperator<OperatorAggregate> {
        let times =
            |worker: &WorkerSample| worker.times.as_ref().map(Times::from).unwrap_or_default();
        counters.workers = sample.workers.iter().map(times).collect();
        if sample.workers.iter().any(|worker| worker.late_nanos > 0) {
            counters.late = sample.workers.iter().map(|row| row.late_nanos).collect();
        }
        counters.operators.reserve_exact(topology.operators.len());
        details.workers.reserve_exact(sample.workers.len());
        details.worker_ends.reserve_exact(topology.operators.len());
        topology
            .operators
            .keys()
            .map(|position| self.operator(topology, sample, position, counters, details))
            .collect()
    }

    fn operator(
        &mut self,
        topology: &TopologyIndex,
        sample: &Sample,
        position: OperatorId,
        counters: &mut Counters,
        details: &mut DetailRows,
    ) -> OperatorAggregate {
        let operator = &topology.operators[position];
        let mut aggregate = OperatorAggregate {
            knows_cpu: true,
            ..OperatorAggregate::default()
        };
        let mut totals = OperatorCounters::default();
        let first = details.workers.len();
        self.open.iter_mut().for_each(Vec::clear);
        let missing = proto::OperatorSample::default();
        let row = sample.operators.get(position.index()).unwrap_or(&missing);
        let is_unwatched = row.outlived_workers && has_only_begun(operator, sample, counters);
        for &(index, row) in operator.workers.iter().filter(|_| !is_unwatched) {
            let Some(worker) = sample.workers.get(row as usize) else {
                continue;
            };
            add_ports(&mut aggregate.input_ports, &worker.inputs);
            add_ports(&mut aggregate.output_ports, &worker.outputs);
            let items = items_in(&topology.sums.workers, row as usize);
            if worker.helper {
                aggregate.peak_helpers += items;
                aggregate.helper_rows.push(row);
                continue;
            }
            aggregate.peak += items;
            let kept = worker_row(topology, operator, worker, index, row);
            totals.times += counters.workers[row as usize];
            totals.starts = totals.starts.saturating_add(worker.starts);
            totals.cpu = totals
                .cpu
                .saturating_add(worker.cpu_nanos.unwrap_or_default());
            aggregate.knows_cpu &= worker.cpu_nanos.is_some();
            aggregate.reuses_rows |= worker.starts > items.into();
            aggregate.control += worker.times.map_or(0.0, |times| times.control_nanos as f64);
            if worker.activity() == Activity::Awaiting && kept.waits_on.is_some() {
                aggregate.reply_for = aggregate.reply_for.max(worker.activity_nanos);
            }
            aggregate.live += u32::from(kept.lives());
            // A worker that was still waiting when the run ended counts too.
            self.note_open(worker);
            details.workers.push(kept);
        }
        aggregate.workers = first..details.workers.len();
        aggregate.knows_cpu &= !aggregate.workers.is_empty();
        aggregate.blocked_for = self.open[1].iter().copied().max().unwrap_or_default();
        aggregate.starved_for = self.open[2].iter().copied().max().unwrap_or_default();
        details.worker_ends.push(details.workers.len());
        helpers::add(sample, &counters.workers, &mut aggregate, &mut totals);
        counters.operators.push(totals);

        aggregate.failures = row.failures;
        aggregate.helpers += row.helper_nanos as f64;
        aggregate.is_per_item = row.per_item;
        aggregate.advice = (!row.advice.is_empty()).then(|| row.advice.as_str().into());
        aggregate.moved_at = row.moved_at_nanos.min(counters.at);
        aggregate.state = match row.state().into() {
            State::Unknown => state_of(&aggregate, &details.workers[first..]),
            reported => reported,
        };
        aggregate.thread_ids = row
            .thread_ids
            .iter()
            .copied()
            .take(MOST_THREAD_IDS)
            .collect();
        aggregate.started_by = (row.started_by.map(|other| other as usize))
            .filter(|&other| other < topology.operators.len() && other != position.index())
            .map(OperatorId::from);
        aggregate.pool =
            (row.pool).and_then(|pool| Some((pool, sample.pools.get(pool as usize)?.threads)));
        aggregate.long_step_share =
            (aggregate.pool).and_then(|_| long_share(row.steps.as_ref(), &self.open[0]));
        aggregate.steps = summarize(row.steps.as_ref(), &self.open[0]);
        aggregate.blocked_waits = summarize(row.blocked_waits.as_ref(), &self.open[1]);
        aggregate.starved_waits = summarize(row.starved_waits.as_ref(), &self.open[2]);
        aggregate
    }

    fn note_open(&mut self, worker: &WorkerSample) {
        self.open[0].extend(worker.step_nanos);
        match activity_of(worker) {
            Some(model::Activity::Blocked) => self.open[1].push(worker.activity_nanos),
            Some(model::Activity::Starved) => self.open[2].push(worker.activity_nanos),
            _ => {}
        }
    }
}

/// Whether each of an operator's workers ended as soon as it began, as after `let _ = operator.enter()`.
/// Such workers say nothing of the work.
fn has_only_begun(operator: &OperatorInfo, sample: &Sample, counters: &Counters) -> bool {
    const AT_ONCE_NANOS: f64 = 10e6;
    operator.workers.iter().all(|&(_, row)| {
        (sample.workers.get(row as usize)).is_none_or(|worker| {
            worker.state() == proto::State::Completed
                && counters.workers[row as usize].lived() < AT_ONCE_NANOS
        })
    })
}

fn state_of(operator: &OperatorAggregate, workers: &[WorkerRow]) -> State {
    let any = |state| workers.iter().any(|worker| worker.state == state);
    let mut live = workers.iter().filter(|worker| worker.lives());
    if operator.live > 0 {
        let paused = live.all(|worker| worker.activity == Some(model::Activity::Paused));
        if paused {
            State::Paused
        } else {
            State::Running
        }
    } else if operator.reuses_rows {
        // Short tasks come and go, and the next may start at any moment.
        State::Running
    } else if operator.failures > 0 || any(State::Failed) {
        State::Failed
    } else if any(State::Killed) {
        State::Killed
    } else if any(State::Interrupted) {
        State::Interrupted
    } else if any(State::Completed) {
        State::Completed
    } else if operator.moved_at > 0 {
        State::Running
    } else {
        State::Ready
    }
}

fn activity_of(worker: &WorkerSample) -> Option<model::Activity> {
    Some(match worker.activity() {
        Activity::Unspecified => return None,
        Activity::Data | Activity::Control => model::Activity::Busy,
        Activity::StarvedNamed | Activity::StarvedAny | Activity::StarvedOutside => {
            model::Activity::Starved
        }
        Activity::Blocked => model::Activity::Blocked,
        Activity::Awaiting => model::Activity::Awaiting,
        Activity::Runnable => model::Activity::Runnable,
        Activity::Paused => model::Activity::Paused,
    })
}

fn worker_row(
    topology: &TopologyIndex,
    operator: &OperatorInfo,
    worker: &WorkerSample,
    index: u32,
    row: u32,
) -> WorkerRow {
    let state = match worker.state().into() {
        State::Unknown if worker.activity() == Activity::Unspecified => State::Ready,
        State::Unknown => State::Running,
        state => state,
    };
    let names_its_wait = matches!(
        worker.activity(),
        Activity::Blocked | Activity::StarvedNamed | Activity::Awaiting
    );
    let waits_on = match worker.waits_on.filter(|_| names_its_wait) {
        Some(WaitsOn::Channel(channel)) => topology.link_of(channel),
        Some(WaitsOn::Port(port)) => operator
            .inputs
            .iter()
            .copied()
            .find(|&link| topology.graph.links[link].port == port),
        None => None,
    };
    let records = |ports: &[PortSample]| {
        ports
            .iter()
            .fold(0, |sum: u64, port| sum.saturating_add(port.records))
    };
    WorkerRow {
        index,
        row,
        state,
        activity: activity_of(worker).filter(|_| !state.has_ended()),
        is_blocked: worker.activity() == Activity::Blocked,
        activity_nanos: worker.activity_nanos,
        waits_on,
        records_in: records(&worker.inputs),
        records_out: records(&worker.outputs),
        cpu_nanos: worker.cpu_nanos,
        stale: worker.stale,
        is_sum: items_in(&topology.sums.workers, row as usize) > 1,
    }
}

pub(crate) fn add_ports(sums: &mut Vec<PortSample>, ports: &[PortSample]) {
    if sums.len() < ports.len() {
        sums.resize(ports.len(), PortSample::default());
    }
    for (sum, port) in sums.iter_mut().zip(ports) {
        sum.records = sum.records.saturating_add(port.records);
        sum.bytes = sum.bytes.saturating_add(port.bytes);
        sum.starved_nanos = sum.starved_nanos.saturating_add(port.starved_nanos);
    }
}
