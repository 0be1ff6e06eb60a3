//! The workers' rows of a sample, and the histograms that their operators keep for them.

use flowgauge_probe::{
    self as probe, BUCKETS, Direction, Lifecycle, Target, WorkerCell, WorkerReading,
};
use flowgauge_proto::worker_sample::WaitsOn;
use flowgauge_proto::{self as proto, PortSample, Sample, State, Topology, WorkerSample};

use super::Scan;
use super::wakers::Awaited;
use crate::sampler::RunCore;

#[derive(Default)]
pub(super) struct WorkerScanner {
    /// By worker: the position of its operator.
    pub(super) operators: Vec<u32>,
    /// By operator: the positions of its workers.
    workers: Vec<Vec<u32>>,
    /// By operator: whether a step or a wait of it can have ended since the last scan.
    changed: Vec<bool>,
    /// By lane: its `known_until`, read before any worker.
    known_until: Vec<Option<u64>>,
    /// By operator: whether it has a link or has counted a record. If so, a step is no progress.
    has_records: Vec<bool>,
    /// By operator: the awaiting time of its tasks, as of the latest scan.
    pub(super) awaited: Vec<Awaited>,
}

impl WorkerScanner {
    pub(super) fn extend(&mut self, new: &Topology) {
        self.workers
            .resize_with(self.workers.len() + new.operators.len(), Vec::new);
        self.changed.resize(self.workers.len(), false);
        self.has_records.resize(self.workers.len(), false);
        for link in new.links.iter().filter(|link| !link.control) {
            self.has_records[link.source as usize] = true;
            self.has_records[link.target as usize] = true;
        }
        for worker in &new.workers {
            self.workers[worker.operator as usize].push(self.operators.len() as u32);
            self.operators.push(worker.operator);
        }
    }

    /// Whether an operator has a link, or has counted a record.
    pub(super) fn has_records(&self, operator: u32) -> bool {
        self.has_records[operator as usize]
    }

    /// The positions of an operator's workers.
    pub(super) fn of(&self, operator: u32) -> &[u32] {
        &self.workers[operator as usize]
    }

    pub(super) fn scan(
        &mut self,
        run: &RunCore,
        scan: Scan,
        sample: &mut Sample,
        moved: &mut [bool],
    ) {
        let (channels, lanes, run_state) =
            (sample.channels.len(), sample.lanes.len(), sample.state());
        self.awaited.clear();
        self.awaited.resize(self.workers.len(), Awaited::default());
        self.known_until.clear();
        self.known_until
            .extend(run.lanes.iter().map(|lane| lane.known_until()));
        for (row, lane) in sample.lanes.iter_mut().zip(run.lanes.iter()) {
            row.input_wait_nanos = lane.input_wait();
        }
        // A duration enters its histogram just after the change that ended it, so it can show one scan
        // late.
        let changed_before = std::mem::replace(&mut self.changed, vec![false; self.workers.len()]);
        for ((row, &operator), cell) in sample
            .workers
            .iter_mut()
            .zip(&self.operators)
            .zip(run.workers.iter())
        {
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
                    self.awaited[operator as usize].add(&before, &reading);
                }
            }
            let lives = row.state == i32::from(State::Running);
            row.late_nanos = if lives { scan.now - known_until } else { 0 };
            let passed = times_of(row).iter().sum::<u64>() - before.iter().sum::<u64>();
            let goes_on = passed > 0 && row.activity_nanos == activity_nanos + passed;
            let rests =
                row.state != i32::from(State::Running) && lifecycle == (row.state, row.starts);
            self.changed[operator as usize] |= !goes_on && !rests;

            let inputs_moved = read_ports(&mut row.inputs, cell, Direction::Input, scan);
            let outputs_moved = read_ports(&mut row.outputs, cell, Direction::Output, scan);
            moved[operator as usize] |=
                inputs_moved || outputs_moved || lifecycle != (row.state, row.starts);
            self.has_records[operator as usize] |= inputs_moved || outputs_moved;
            row.lane = cell.lane().filter(|&lane| (lane as usize) < lanes);
            if scan.is_last && row.state() == State::Running {
                row.set_state(if run_state == State::Completed {
                    State::Completed
                } else {
                    State::Killed
                });
            }
        }

        for (operator, row) in sample.operators.iter_mut().enumerate() {
            if !(self.changed[operator] || changed_before[operator] || scan.is_last) {
                continue;
            }
            let cells = || {
                self.workers[operator]
                    .iter()
                    .filter_map(|&position| run.workers.get(position))
            };
            let stepped = sum_histograms(&mut row.steps, cells().map(|cell| &cell.steps));
            moved[operator] |= stepped && !self.has_records[operator];
            sum_histograms(
                &mut row.blocked_waits,
                cells().map(|cell| &cell.blocked_waits),
            );
            sum_histograms(
                &mut row.starved_waits,
                cells().map(|cell| &cell.starved_waits),
            );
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
    scan: Scan,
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
            rows.resize(rows.len().max(port + 1), PortSample::default());
            rows[port] = now;
            moved |= (records, bytes) != (before.records, before.bytes);
        }
    }
    moved
}

/// Sets `row` to the sum of the workers' histograms. Returns whether that changed it.
fn sum_histograms<'a>(
    row: &mut Option<proto::Lengths>,
    workers: impl Iterator<Item = &'a probe::Histogram>,
) -> bool {
    let mut sums = [0; BUCKETS];
    let Some(longest_nanos) = workers
        .filter_map(|histogram| histogram.add_to(&mut sums))
        .max()
    else {
        return false;
    };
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
