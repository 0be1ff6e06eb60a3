//! The merged sample, and how a process's counters are added to it.
//!
//! Only a counter's increase since it was last counted is added. So a sample that comes twice adds
//! nothing, a restarted process counts on from the old totals, and no total ever falls.

use std::{collections::BTreeMap, sync::Arc};

use flowgauge_proto::{
    Activity, ChannelSample, Lengths, NamedWait, OperatorSample, PortSample, Refusals, Sample,
    Topology, WaitedFor, WorkerSample, worker_sample::WaitsOn,
};
use flowgauge_status::{State, input::within_run};

use super::{
    check::{BUCKETS, WAITED_FOR},
    ends::{Ends, Presence, SENDER},
    positions::{Directory, Positions, Role},
    timings::Timings,
};

#[derive(Debug, Default)]
pub(super) struct Totals {
    pub(super) directory: Directory,
    /// Changed in place, unless a reader still has the last merged sample.
    pub(super) sample: Arc<Sample>,
    /// By channel.
    pub(super) ends: Vec<Ends>,
    /// By channel, for the channels that have had any.
    pub(super) refusals: BTreeMap<u32, Refusals>,
    pub(super) timings: Timings,
    /// How many ports the sample's workers have.
    ports: usize,
}

/// One process, as far as counting needs it.
pub(super) struct Part<'a> {
    pub(super) topology: &'a Topology,
    pub(super) positions: &'a mut Positions,
    pub(super) counted: &'a mut Sample,
}

/// A move from what has been counted of a process towards one of its samples.
#[derive(Clone, Copy)]
pub(super) struct Step {
    /// The fraction of the way to the sample. `None` is all the way, without rounding.
    pub(super) part: Option<f64>,
    /// By how much the sample is later than where the step ends.
    pub(super) ahead: u64,
    /// The merged sample's time, on the process's clock and on the run's.
    pub(super) own: u64,
    pub(super) elapsed: u64,
}

/// Adds the gain of each named counter of `$next` over `$counted` to both `$counted` and `$total`.
macro_rules! add {
    ($step:expr, $total:expr, $counted:expr, $next:expr; $($field:ident),+) => {
        $($step.add(&mut $total.$field, &mut $counted.$field, $next.$field);)+
    };
}

impl Step {
    #[inline]
    fn add(self, total: &mut u64, counted: &mut u64, next: u64) {
        let gap = next.saturating_sub(*counted);
        if gap > 0 {
            let gain = (self.part).map_or(gap, |part| ((gap as f64 * part) as u64).min(gap));
            *counted += gain;
            *total = total.saturating_add(gain);
        }
    }

    fn add_if_known(self, total: &mut Option<u64>, counted: &mut Option<u64>, next: Option<u64>) {
        match next {
            Some(next) => self.add(total.get_or_insert(0), counted.get_or_insert(0), next),
            None => (*total, *counted) = (None, None),
        }
    }

    /// Returns whether a record has passed.
    fn add_ports(
        self,
        totals: &mut Vec<PortSample>,
        counted: &mut Vec<PortSample>,
        next: &[PortSample],
    ) -> bool {
        let mut moved = false;
        for (total, counted, next) in rows(grown(totals, next.len()), counted, next) {
            moved |= next.records > counted.records;
            add!(self, total, counted, next; records, bytes, starved_nanos);
        }
        moved
    }
}

impl Totals {
    pub(super) fn sample_mut(&mut self) -> &mut Sample {
        Arc::make_mut(&mut self.sample)
    }

    /// The number of its items.
    pub(super) fn size(&self) -> usize {
        let rows: usize = flowgauge_status::input::rows(&self.sample).iter().sum();
        rows + self.sample.lanes.len() + self.ports + self.directory.scopes_and_links()
    }

    /// Adds each step's counts in turn. States and gauges are taken from the last step's sample.
    pub(super) fn count(&mut self, part: &mut Part<'_>, steps: &[(&Sample, Step)]) {
        for &(next, step) in steps {
            self.count_all_but_channels(part, next, step);
        }
        self.count_channels(part, steps);
    }

    fn count_all_but_channels(&mut self, part: &mut Part<'_>, next: &Sample, step: Step) {
        // A lane's number comes from outside, so it may not size a list unchecked.
        let named = next.workers.iter().filter_map(|row| row.lane);
        let named = named
            .filter(|&lane| (lane as usize) < next.workers.len())
            .max();
        let lanes = next
            .lanes
            .len()
            .max(named.map_or(0, |lane| lane as usize + 1));
        let sizes = [next.workers.len(), next.channels.len(), lanes];
        self.assign_rows(part.topology, part.positions, sizes);

        self.count_operators(part, next, step);
        self.count_workers(part, next, step);
        self.count_refusals(part, next, step);
        (self.timings).count(part.positions, &mut part.counted.timings, &next.timings);
        let (sample, counted) = (self.sample_mut(), &mut *part.counted);
        for (&row, counted, next) in rows(&part.positions.lanes, &mut counted.lanes, &next.lanes) {
            let total = &mut sample.lanes[row as usize];
            step.add_if_known(&mut total.cpu_nanos, &mut counted.cpu_nanos, next.cpu_nanos);
            step.add_if_known(
                &mut total.input_wait_nanos,
                &mut counted.input_wait_nanos,
                next.input_wait_nanos,
            );
        }
        let (cpu, next_cpu) = (
            counted.cpu.get_or_insert_default(),
            next.cpu.unwrap_or_default(),
        );
        step.add_if_known(&mut None, &mut cpu.process_nanos, next_cpu.process_nanos);
        step.add(&mut 0, &mut cpu.idle_nanos, next_cpu.idle_nanos);
        step.add(
            &mut 0,
            &mut cpu.idle_watched_nanos,
            next_cpu.idle_watched_nanos,
        );
        (cpu.cores, cpu.quota) = (next_cpu.cores, next_cpu.quota);
        counted.affinity.clone_from(&next.affinity);
        counted.pools.clone_from(&next.pools);
        counted.elapsed_nanos = next.elapsed_nanos - step.ahead;
        counted.state = next.state;
        counted.error.clone_from(&next.error);
        counted.warnings.clone_from(&next.warnings);
        counted.holds.clone_from(&next.holds);
    }

    fn count_operators(&mut self, part: &mut Part<'_>, next: &Sample, step: Step) {
        let (sample, counted) = (self.sample_mut(), &mut part.counted.operators);
        for (&row, counted, next) in rows(&part.positions.operators, counted, &next.operators) {
            let total: &mut OperatorSample = &mut sample.operators[row as usize];
            add!(step, total, counted, next; failures, helper_nanos);
            if next.moved_at_nanos > 0 {
                let ago = step.own.saturating_sub(next.moved_at_nanos);
                total.moved_at_nanos = total.moved_at_nanos.max(step.elapsed.saturating_sub(ago));
            }
            add_lengths(&mut total.steps, &mut counted.steps, &next.steps);
            add_lengths(
                &mut total.blocked_waits,
                &mut counted.blocked_waits,
                &next.blocked_waits,
            );
            add_lengths(
                &mut total.starved_waits,
                &mut counted.starved_waits,
                &next.starved_waits,
            );
            count_waits(total, counted, next, &part.positions.operators, step);
            if let Some(next) = &next.slots {
                let total = total.slots.get_or_insert_default();
                let counted = counted.slots.get_or_insert_default();
                add!(step, total, counted, next; held_nanos, ready_nanos);
                add!(step, total, counted, next; finished, stragglers, overtaken);
                (counted.limit, counted.in_use) = (next.limit, next.in_use);
            }
            total.per_item |= next.per_item;
            total.outlived_workers |= next.outlived_workers;
            if !next.advice.is_empty() {
                total.advice.clone_from(&next.advice);
            }
            (counted.state, counted.started_by, counted.pool) =
                (next.state, next.started_by, next.pool);
            counted.thread_ids.clone_from(&next.thread_ids);
            if counted.gauges != next.gauges {
                counted.gauges.clone_from(&next.gauges);
            }
        }
    }

    /// A process's counted refusals have a row for every channel up to the last that has had any.
    fn count_refusals(&mut self, part: &mut Part<'_>, next: &Sample, step: Step) {
        for next in &next.refusals {
            let own = next.channel as usize;
            let Some(&(channel, Role::Both | Role::Sender)) = part.positions.channels.get(own)
            else {
                continue;
            };
            let counted = &mut grown(&mut part.counted.refusals, own + 1)[own];
            let total = self.refusals.entry(channel).or_default();
            total.channel = channel;
            add!(step, total, counted, next; refused, dropped);
        }
    }

    fn count_workers(&mut self, part: &mut Part<'_>, next: &Sample, step: Step) {
        let (sample, positions) = (Arc::make_mut(&mut self.sample), &*part.positions);
        let declared = positions.workers.iter().zip(&part.topology.workers);
        for ((&row, worker), counted, next) in
            rows(declared, &mut part.counted.workers, &next.workers)
        {
            let total = &mut sample.workers[row as usize];
            self.ports += next.inputs.len().saturating_sub(total.inputs.len())
                + next.outputs.len().saturating_sub(total.outputs.len());
            let mut moved = count_worker(total, counted, next, step);
            moved |= step.add_ports(&mut total.inputs, &mut counted.inputs, &next.inputs);
            moved |= step.add_ports(&mut total.outputs, &mut counted.outputs, &next.outputs);
            total.lane = (next.lane).and_then(|lane| positions.lanes.get(lane as usize).copied());
            total.waits_on = match next.waits_on {
                Some(WaitsOn::Channel(own)) => {
                    (positions.channels.get(own as usize)).map(|&(row, _)| WaitsOn::Channel(row))
                }
                other => other,
            };
            if moved {
                let operator = positions.operators[worker.operator as usize];
                sample.operators[operator as usize].moved_at_nanos = step.elapsed;
            }
        }
    }

    /// Channels are many and their rows are seldom in the cache, so each is visited once for all steps.
    fn count_channels(&mut self, part: &mut Part<'_>, steps: &[(&Sample, Step)]) {
        let (sample, positions) = (Arc::make_mut(&mut self.sample), &*part.positions);
        let declared = positions.channels.iter().zip(&part.topology.channels);
        // A process's receiving ends are spread over the whole run. In a loop that does nothing else,
        // the processor fetches many of their rows at once, and not one after the other.
        let fetch = |&(row, _): &(u32, Role)| {
            let (total, ends) = (&sample.channels[row as usize], &self.ends[row as usize]);
            total.taken_messages
                ^ total.starved_nanos
                ^ u64::from(total.receiver_closed)
                ^ ends.touch()
        };
        std::hint::black_box(
            positions
                .channels
                .iter()
                .map(fetch)
                .fold(0, |all, one| all ^ one),
        );
        let counted = grown(&mut part.counted.channels, positions.channels.len());
        for (own, ((&(row, role), channel), counted)) in declared.zip(counted).enumerate() {
            let (total, ends) = (
                &mut sample.channels[row as usize],
                &mut self.ends[row as usize],
            );
            let link = &part.topology.links[channel.link as usize];
            for &(next, step) in steps {
                let Some(next) = next.channels.get(own) else {
                    continue;
                };
                for &side in role.sides() {
                    ends.note_report(side, counted, next, step.part.is_none());
                    let (moved, operator) = match side {
                        SENDER => (count_sender(total, counted, next, step), link.source),
                        _ => (count_receiver(total, counted, next, step), link.target),
                    };
                    if moved && !link.control {
                        let operator = positions.operators[operator as usize];
                        sample.operators[operator as usize].moved_at_nanos = step.elapsed;
                    }
                }
                if role == Role::Both {
                    add!(step, total, counted, next; discarded);
                }
            }
        }
    }

    /// Shows a process that has not reported for `late` nanoseconds as doing nothing that is known.
    pub(super) fn silence(&mut self, positions: &Positions, counted: &Sample, late: u64) {
        let sample = self.sample_mut();
        for (&row, counted) in positions.workers.iter().zip(&counted.workers) {
            let total = &mut sample.workers[row as usize];
            if !State::from(total.state()).has_ended() {
                stop_worker(total, State::Running);
                total.late_nanos = late.saturating_add(counted.late_nanos).max(1);
                total.stale = true;
            }
        }
        self.stop_ends(positions, Presence::Silent);
    }

    /// Ends the workers of a process that has ended in `state`, and closes its ends of channels.
    pub(super) fn retire(&mut self, positions: &Positions, state: State) {
        let sample = self.sample_mut();
        for &row in &positions.workers {
            let total = &mut sample.workers[row as usize];
            stop_worker(total, within_run(total.state().into(), state));
            (total.late_nanos, total.stale) = (0, false);
        }
        self.stop_ends(positions, Presence::Reported);
    }

    fn stop_ends(&mut self, positions: &Positions, presence: Presence) {
        let (sample, closes) = (
            Arc::make_mut(&mut self.sample),
            presence != Presence::Silent,
        );
        for &(row, role) in &positions.channels {
            let total = &mut sample.channels[row as usize];
            if role != Role::Receiver {
                (total.blocked_senders, total.overloaded) = (0, false);
                (total.stashed, total.in_flight, total.queued) = (0, 0, 0);
                total.sender_closed |= closes;
            }
            if role != Role::Sender {
                total.starved_receivers = 0;
                total.receiver_closed |= closes;
            }
            for &side in role.sides() {
                self.ends[row as usize].presence[side] = presence;
            }
        }
    }
}

fn stop_worker(row: &mut WorkerSample, state: State) {
    row.set_state(state.into());
    row.set_activity(Activity::Unspecified);
    (row.activity_nanos, row.waits_on, row.step_nanos) = (0, None, None);
}

/// Adds what an operator's threads did, and whom its workers waited for. `operators` has the run's
/// position for each of the process's operators.
fn count_waits(
    total: &mut OperatorSample,
    counted: &mut OperatorSample,
    next: &OperatorSample,
    operators: &[u32],
    step: Step,
) {
    if let Some(next) = &next.thread_times {
        let total = total.thread_times.get_or_insert_default();
        let counted = counted.thread_times.get_or_insert_default();
        add!(step, total, counted, next; computing_nanos, core_wait_nanos, sleeping_nanos);
        add!(step, total, counted, next; disk_nanos, network_nanos, parked_nanos);
    }
    for next in &next.waited_for {
        if let Some(&operator) = operators.get(next.operator as usize)
            && let Some(counted) = wait_for(&mut counted.waited_for, next.operator)
            && let Some(total) = wait_for(&mut total.waited_for, operator)
        {
            add!(step, total, counted, next; nanos);
        }
    }
    for next in &next.named_waits {
        if let Some(counted) = named_wait(&mut counted.named_waits, &next.name)
            && let Some(total) = named_wait(&mut total.named_waits, &next.name)
        {
            add!(step, total, counted, next; nanos);
        }
    }
}

/// The row for waits with this name. `None` if the list is full.
fn named_wait<'a>(waits: &'a mut Vec<NamedWait>, name: &str) -> Option<&'a mut NamedWait> {
    if waits.len() < WAITED_FOR && waits.iter().all(|wait| wait.name != name) {
        waits.push_mut(NamedWait::default()).name = name.to_owned();
    }
    waits.iter_mut().find(|wait| wait.name == name)
}

/// The row for waits for `operator`. `None` if the list is full: that time stays plain awaiting time.
fn wait_for(waits: &mut Vec<WaitedFor>, operator: u32) -> Option<&mut WaitedFor> {
    if waits.len() < WAITED_FOR && waits.iter().all(|wait| wait.operator != operator) {
        waits.push(WaitedFor { operator, nanos: 0 });
    }
    waits.iter_mut().find(|wait| wait.operator == operator)
}

/// Returns whether a worker has started.
fn count_worker(
    total: &mut WorkerSample,
    counted: &mut WorkerSample,
    next: &WorkerSample,
    step: Step,
) -> bool {
    let started = next.starts > counted.starts;
    add!(Step { part: None, ..step }, total, counted, next; starts);
    if let Some(next) = &next.times {
        let (total, counted) = (
            total.times.get_or_insert_default(),
            counted.times.get_or_insert_default(),
        );
        add!(step, total, counted, next; data_nanos, control_nanos, blocked_nanos, awaiting_nanos);
        add!(step, total, counted, next; starved_named_nanos, starved_any_nanos);
        add!(step, total, counted, next; starved_outside_nanos, runnable_nanos, paused_nanos);
    }
    step.add_if_known(&mut total.cpu_nanos, &mut counted.cpu_nanos, next.cpu_nanos);
    (total.state, total.activity, total.stale) = (next.state, next.activity, next.stale);
    total.helper = next.helper;
    // A wait of any length then covers the merged sample's moment, in whichever process it is.
    total.activity_nanos = next.activity_nanos.saturating_sub(step.ahead);
    total.step_nanos = next
        .step_nanos
        .map(|nanos| nanos.saturating_sub(step.ahead));
    // Times that were late at both samples are so in between.
    let (before, after) = (counted.late_nanos as f64, next.late_nanos as f64);
    let between = |part: f64| (before + (after - before) * part) as u64;
    counted.late_nanos = step.part.map_or(next.late_nanos, between);
    total.late_nanos = counted.late_nanos;
    started
}

/// Returns whether a message has been sent.
#[inline]
fn count_sender(
    total: &mut ChannelSample,
    counted: &mut ChannelSample,
    next: &ChannelSample,
    step: Step,
) -> bool {
    let moved = next.sent_messages > counted.sent_messages;
    add!(step, total, counted, next; sent_messages, sent_records, sent_bytes, blocked_nanos);
    add!(step, total, counted, next; blocked_waits, observed_nanos, filled_nanos, overloaded_nanos);
    total.longest_blocked_nanos = total.longest_blocked_nanos.max(next.longest_blocked_nanos);
    (total.maximum, total.in_flight, total.queued) = (next.maximum, next.in_flight, next.queued);
    (total.stashed, total.overloaded) = (next.stashed, next.overloaded);
    total.blocked_senders = next.blocked_senders;
    (total.sender_closed, total.sender_seen) = (next.sender_closed, next.sender_seen);
    moved
}

/// Returns whether a message has been taken.
#[inline]
fn count_receiver(
    total: &mut ChannelSample,
    counted: &mut ChannelSample,
    next: &ChannelSample,
    step: Step,
) -> bool {
    let moved = next.taken_messages > counted.taken_messages;
    add!(step, total, counted, next; taken_messages, taken_records, taken_bytes, starved_nanos);
    total.starved_receivers = next.starved_receivers;
    (total.receiver_closed, total.receiver_seen) = (next.receiver_closed, next.receiver_seen);
    moved
}

fn add_lengths(total: &mut Option<Lengths>, counted: &mut Option<Lengths>, next: &Option<Lengths>) {
    let Some(next) = next.as_ref().filter(|_| next != counted) else {
        return;
    };
    let (total, counted) = (
        total.get_or_insert_default(),
        counted.get_or_insert_default(),
    );
    for (bucket, &count) in (next.first_bucket as usize..BUCKETS).zip(&next.counts) {
        if count > 0 {
            let counted = count_in(counted, bucket);
            let total = count_in(total, bucket);
            *total = total.saturating_add(count.saturating_sub(*counted));
            *counted = count.max(*counted);
        }
    }
    counted.longest_nanos = next.longest_nanos;
    total.longest_nanos = total.longest_nanos.max(next.longest_nanos);
}

fn count_in(lengths: &mut Lengths, bucket: usize) -> &mut u64 {
    let first = match lengths.counts.is_empty() {
        true => bucket,
        false => lengths.first_bucket as usize,
    };
    if bucket < first {
        (lengths.counts).splice(..0, std::iter::repeat_n(0, first - bucket));
    }
    lengths.first_bucket = first.min(bucket) as u32;
    let index = bucket - first.min(bucket);
    &mut grown(&mut lengths.counts, index + 1)[index]
}

fn grown<T: Default>(rows: &mut Vec<T>, at_least: usize) -> &mut Vec<T> {
    if rows.len() < at_least {
        rows.resize_with(at_least, T::default);
    }
    rows
}

/// Each row of `next`, with what belongs to it in `beside` and in `counted`.
fn rows<'a, Beside, Row: Default>(
    beside: impl IntoIterator<Item = Beside>,
    counted: &'a mut Vec<Row>,
    next: &'a [Row],
) -> impl Iterator<Item = (Beside, &'a mut Row, &'a Row)> {
    let rows = grown(counted, next.len()).iter_mut().zip(next);
    (beside.into_iter().zip(rows)).map(|(beside, (counted, next))| (beside, counted, next))
}
