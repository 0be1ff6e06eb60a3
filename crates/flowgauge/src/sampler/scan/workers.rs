//! The workers' rows of a sample, and the histograms that their operators keep for them.

use std::collections::HashMap;

use flowgauge_probe::{
    self as probe, BUCKETS, Direction, Lifecycle, Target, WorkerCell, WorkerReading,
};
use flowgauge_proto::worker_sample::WaitsOn;
use flowgauge_proto::{self as proto, PortSample, Sample, State, Topology, WorkerSample};
use flowgauge_status::input::Dormant;

use super::wakers::Awaited;
use super::{Scan, awake_cells};
use crate::sampler::RunCore;

#[derive(Default)]
pub(super) struct WorkerScanner {
    /// By worker: the position of its operator.
    pub(super) operators: Vec<u32>,
    /// By operator.
    teams: Vec<Team>,
    /// By operator that is awake: the histograms of its dormant workers, summed.
    dormant_lengths: HashMap<u32, [Option<proto::Lengths>; 3]>,
    /// By lane: its `known_until`, read before any worker.
    known_until: Vec<Option<u64>>,
}

/// The workers of one operator.
#[derive(Default)]
struct Team {
    /// The positions of those that are not dormant.
    awake: Vec<u32>,
    rows: u32,
    /// Whether a step or a wait can have ended before this scan, and before the last.
    changed: bool,
    changed_before: bool,
    /// Whether the operator has a link or has counted a record. If so, a step is no progress.
    has_records: bool,
    /// Whether a worker has taken over the row of another.
    reuses_rows: bool,
    /// The awaiting time of its tasks, as of the latest scan.
    awaited: Awaited,
    /// Whether a worker has lived at any time since the last scan.
    is_staffed: bool,
}

const HISTOGRAMS: [fn(&WorkerCell) -> &probe::Histogram; 3] = [
    |cell| &cell.steps,
    |cell| &cell.blocked_waits,
    |cell| &cell.starved_waits,
];

impl WorkerScanner {
    pub(super) fn extend(&mut self, new: &Topology) {
        super::grow(&mut self.teams, new.operators.len());
        for link in new.links.iter().filter(|link| !link.control) {
            self.teams[link.source as usize].has_records = true;
            self.teams[link.target as usize].has_records = true;
        }
        for worker in &new.workers {
            let team = &mut self.teams[worker.operator as usize];
            team.awake.push(self.operators.len() as u32);
            team.rows += 1;
            self.operators.push(worker.operator);
        }
    }

    pub(super) fn set_dormant(&mut self, run: &RunCore, dormant: &Dormant) {
        self.teams
            .iter_mut()
            .for_each(|team| team.awake = Vec::new());
        for position in dormant.workers.others(self.operators.len()) {
            self.teams[self.operators[position] as usize]
                .awake
                .push(position as u32);
        }
        let mut cells = HashMap::<u32, Vec<&WorkerCell>>::new();
        for position in dormant.workers.iter() {
            let operator = self.operators[position as usize];
            if !dormant.operators.contains(operator) {
                cells
                    .entry(operator)
                    .or_default()
                    .extend(run.workers.get(position));
            }
        }
        let sum = |cells: Vec<&WorkerCell>| {
            HISTOGRAMS.map(|of| {
                let mut sum = None;
                sum_histograms(&mut sum, None, cells.iter().map(|cell| of(cell)));
                sum
            })
        };
        self.dormant_lengths = (cells.into_iter())
            .map(|(operator, cells)| (operator, sum(cells)))
            .collect();
    }

    /// Whether an operator has a link, or has counted a record.
    pub(super) fn has_records(&self, operator: u32) -> bool {
        self.teams[operator as usize].has_records
    }

    /// Whether an operator has ended once its workers have. If they come and go, the next may start at any time.
    pub(super) fn ends_with_its_workers(&self, operator: u32) -> bool {
        let team = &self.teams[operator as usize];
        team.rows > 0 && !team.reuses_rows
    }

    /// How many rows of workers an operator has.
    pub(super) fn count(&self, operator: u32) -> u32 {
        self.teams[operator as usize].rows
    }

    /// The positions of an operator's workers that are not dormant.
    pub(super) fn of(&self, operator: u32) -> &[u32] {
        &self.teams[operator as usize].awake
    }

    /// Whether an operator has had workers, and none since the scan before. Ask once in each scan.
    pub(super) fn take_is_deserted(&mut self, operator: usize) -> bool {
        let team = &mut self.teams[operator];
        !std::mem::take(&mut team.is_staffed) && team.rows > 0
    }

    /// The awaiting time of an operator's tasks since the last call.
    pub(super) fn take_awaited(&mut self, operator: usize) -> Awaited {
        std::mem::take(&mut self.teams[operator].awaited)
    }

    /// Returns how many of the rows that it has read have ended.
    pub(super) fn scan(
        &mut self,
        run: &RunCore,
        scan: Scan<'_>,
        sample: &mut Sample,
        moved: &mut [bool],
    ) -> usize {
        let (channels, lanes, run_state) =
            (sample.channels.len(), sample.lanes.len(), sample.state());
        self.known_until.clear();
        self.known_until
            .extend(run.lanes.iter().map(|lane| lane.known_until()));
        for (row, lane) in sample.lanes.iter_mut().zip(run.lanes.iter()) {
            row.input_wait_nanos = lane.input_wait();
        }
        let mut ended = 0;
        for (position, cell) in
            awake_cells(&run.workers, &scan.dormant.workers, self.operators.len())
        {
            let (row, operator) = (
                &mut sample.workers[position],
                self.operators[position] as usize,
            );
            let team = &mut self.teams[operator];
            let before = times_of(row);
            let known_until = cell
                .lane()
                .and_then(|lane| *self.known_until.get(lane as usize)?)
                .map_or(scan.now, |mark| mark.min(scan.now));
            let reading = scan.read_with_retries(|| cell.read(known_until, &before));
            row.stale = reading.is_none();
            let (lifecycle, activity_nanos) = ((row.state, row.starts), row.activity_nanos);
            if let Some(reading) = reading {
                copy(row, &reading, channels);
                if cell.is_task() {
                    team.awaited.add(&before, &reading);
                }
            }
            let lives = row.state == i32::from(State::Running);
            ended += usize::from(!lives);
            row.late_nanos = if lives { scan.now - known_until } else { 0 };
            let passed = times_of(row).iter().sum::<u64>() - before.iter().sum::<u64>();
            let goes_on = passed > 0 && row.activity_nanos == activity_nanos + passed;
            let rests = !lives && lifecycle == (row.state, row.starts);
            team.changed |= !goes_on && !rests;
            team.is_staffed |= !rests;
            team.reuses_rows |= row.starts > 1 && !row.helper;

            let inputs_moved = read_ports(&mut row.inputs, cell, Direction::Input, scan);
            let outputs_moved = read_ports(&mut row.outputs, cell, Direction::Output, scan);
            moved[operator] |=
                inputs_moved || outputs_moved || lifecycle != (row.state, row.starts);
            team.has_records |= inputs_moved || outputs_moved;
            row.lane = cell.lane().filter(|&lane| (lane as usize) < lanes);
            if scan.is_last && lives {
                row.set_state(if run_state == State::Completed {
                    State::Completed
                } else {
                    State::Killed
                });
            }
        }
        self.scan_histograms(run, scan, sample, moved);
        ended
    }

    fn scan_histograms(
        &mut self,
        run: &RunCore,
        scan: Scan<'_>,
        sample: &mut Sample,
        moved: &mut [bool],
    ) {
        for operator in scan.dormant.operators.others(self.teams.len()) {
            let (row, team) = (&mut sample.operators[operator], &mut self.teams[operator]);
            // A duration enters its histogram just after the change that ended it, so it can show one scan
            // late.
            let changed = std::mem::take(&mut team.changed);
            if !(std::mem::replace(&mut team.changed_before, changed) || changed || scan.is_last) {
                continue;
            }
            let dormant = self.dormant_lengths.get(&(operator as u32));
            let sum = |row, kind: usize| {
                let cells = team
                    .awake
                    .iter()
                    .filter_map(|&position| run.workers.get(position));
                sum_histograms(
                    row,
                    dormant.and_then(|sums| sums[kind].as_ref()),
                    cells.map(HISTOGRAMS[kind]),
                )
            };
            moved[operator] |= sum(&mut row.steps, 0) && !team.has_records;
            sum(&mut row.blocked_waits, 1);
            sum(&mut row.starved_waits, 2);
        }
    }
}

pub(super) fn times_of(row: &WorkerSample) -> probe::Times {
    let times = row.times.unwrap_or_default();
    [
        times.data_nanos,
        times.control_nanos,
        times.starved_named_nanos,
        times.starved_any_nanos,
        times.starved_outside_nanos,
        times.blocked_nanos,
        times.awaiting_nanos,
        times.runnable_nanos,
        times.paused_nanos,
    ]
}

fn copy(row: &mut WorkerSample, reading: &WorkerReading, known_channels: usize) {
    row.set_state(match reading.lifecycle {
        Lifecycle::NotStarted => State::Ready,
        Lifecycle::Running => State::Running,
        Lifecycle::Completed => State::Completed,
        Lifecycle::Failed => State::Failed,
        Lifecycle::Killed => State::Killed,
    });
    row.set_activity(match reading.activity.kind() {
        probe::ActivityKind::Data => proto::Activity::Data,
        probe::ActivityKind::Control => proto::Activity::Control,
        probe::ActivityKind::StarvedNamed => proto::Activity::StarvedNamed,
        probe::ActivityKind::StarvedAny => proto::Activity::StarvedAny,
        probe::ActivityKind::StarvedOutside => proto::Activity::StarvedOutside,
        probe::ActivityKind::Blocked => proto::Activity::Blocked,
        probe::ActivityKind::Awaiting => proto::Activity::Awaiting,
        probe::ActivityKind::Runnable => proto::Activity::Runnable,
        probe::ActivityKind::Paused => proto::Activity::Paused,
        probe::ActivityKind::Absent => proto::Activity::Unspecified,
    });
    row.waits_on = match reading.activity.target() {
        // The channel may have been opened after this scan read the topology.
        Target::Channel(position) if (position as usize) < known_channels => {
            Some(WaitsOn::Channel(position))
        }
        Target::Port(port) => Some(WaitsOn::Port(port)),
        _ => None,
    };
    let [
        data_nanos,
        control_nanos,
        starved_named_nanos,
        starved_any_nanos,
        starved_outside_nanos,
        blocked_nanos,
        awaiting_nanos,
        runnable_nanos,
        paused_nanos,
    ] = reading.times;
    row.times = Some(proto::Times {
        data_nanos,
        control_nanos,
        starved_named_nanos,
        starved_any_nanos,
        starved_outside_nanos,
        blocked_nanos,
        awaiting_nanos,
        runnable_nanos,
        paused_nanos,
    });
    (row.starts, row.activity_nanos, row.step_nanos) =
        (reading.starts, reading.activity_nanos, reading.step_nanos);
}

/// Updates the rows of the ports, up to the last that has been used. Returns whether a record moved.
fn read_ports(
    rows: &mut Vec<PortSample>,
    cell: &WorkerCell,
    direction: Direction,
    scan: Scan<'_>,
) -> bool {
    let mut moved = false;
    for (port, cell) in cell.ports(direction).enumerate() {
        let before = rows.get(port).copied().unwrap_or_default();
        let (records, bytes) = cell.counts();
        let now = PortSample {
            records,
            bytes,
            starved_nanos: cell.starved.read(scan.now, before.starved_nanos).nanos,
        };
        if now != before {
            super::grow(rows, (port + 1).saturating_sub(rows.len()));
            rows[port] = now;
            moved |= (records, bytes) != (before.records, before.bytes);
        }
    }
    moved
}

/// Sets `row` to the sum of `base` and the workers' histograms. Returns whether that changed it.
fn sum_histograms<'a>(
    row: &mut Option<proto::Lengths>,
    base: Option<&proto::Lengths>,
    workers: impl Iterator<Item = &'a probe::Histogram>,
) -> bool {
    let mut sums = [0; BUCKETS];
    if let Some(base) = base {
        sums[base.first_bucket as usize..][..base.counts.len()].copy_from_slice(&base.counts);
    }
    let Some(longest_nanos) = workers
        .filter_map(|histogram| histogram.add_to(&mut sums))
        .chain(base.map(|base| base.longest_nanos))
        .max()
    else {
        return false;
    };
    let sums = &sums[..=probe::Histogram::bucket_of(longest_nanos)];
    let used = |&count: &u64| count > 0;
    let (Some(first), Some(last)) = (sums.iter().position(used), sums.iter().rposition(used))
    else {
        return false;
    };
    let row = row.get_or_insert_default();
    let changed = row.counts != sums[first..=last];
    (row.first_bucket, row.longest_nanos) = (first as u32, longest_nanos);
    row.counts.clear();
    row.counts.extend_from_slice(&sums[first..=last]);
    changed
}
