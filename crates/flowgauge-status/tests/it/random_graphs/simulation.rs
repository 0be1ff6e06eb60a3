//! A discrete-event model of a pipeline with credit, which reports as an engine's probes would.
//!
//! Every worker has a channel to every worker of the next operator. A record goes out on every link.
//! Credit returns when the record is taken. Sources stop after a fixed time, and the run then drains.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use fastrand::Rng;
use flowgauge_proto::{self as proto, Activity, Sample, Topology, worker_sample::WaitsOn};
use flowgauge_status::{Pipeline, Settings, Status};

const SECOND: f64 = 1e9;
const INTERVAL: u64 = 250_000_000;
const DURATION: u64 = 6_000_000_000;
/// The live verdict is checked at every sample from here until the sources stop.
const CHECKED_FROM: u64 = 5_000_000_000;
/// A record's cost varies evenly by this much either way.
const JITTER: f64 = 0.3;

#[derive(Clone, Default)]
pub(super) struct Workflow {
    pub(super) operators: Vec<Operator>,
    pub(super) links: Vec<Link>,
}

#[derive(Clone, Default)]
pub(super) struct Operator {
    pub(super) workers: usize,
    /// Seconds per record.
    pub(super) cost: f64,
    pub(super) selectivity: f64,
    /// At a source: records a second that arrive from outside, for all of its workers together.
    pub(super) arrivals: Option<f64>,
    /// The share of its input that has one key, and so goes to its first worker.
    pub(super) hot_key: f64,
    /// Whether it takes a record from each of its two ports in turn, and works on the pair.
    pub(super) pairs: bool,
}

#[derive(Clone)]
pub(super) struct Link {
    pub(super) source: usize,
    pub(super) target: usize,
    pub(super) port: usize,
    pub(super) credit: u64,
    /// Seconds for a record to arrive, and again for its credit to return.
    pub(super) latency: f64,
}

pub(super) struct Outcome {
    /// Records a second that the sinks took.
    pub(super) throughput: f64,
    /// The live statuses that are checked, and the report.
    pub(super) statuses: Option<(Vec<Status>, Status)>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Event {
    WorkDone(usize),
    InputCame(usize),
    RecordArrived(usize),
    CreditReturned(usize),
}

#[derive(Default)]
struct Worker {
    operator: usize,
    activity: Activity,
    waits_on: Option<WaitsOn>,
    since: u64,
    inputs: Vec<usize>,
    next_input: usize,
    /// In an operator that pairs, the port that it needs next.
    port: usize,
    /// Per output link: its first channel on it, its target, and whose turn it is there.
    outputs: Vec<(usize, usize, usize)>,
    unsent: VecDeque<usize>,
    owed: f64,
    next_arrival: u64,
}

struct Channel {
    link: usize,
    sender: usize,
    receiver: usize,
}

struct Simulation<'a> {
    workflow: &'a Workflow,
    random: Rng,
    now: u64,
    events: BinaryHeap<Reverse<(u64, Event)>>,
    woken: Vec<usize>,
    workers: Vec<Worker>,
    channels: Vec<Channel>,
    sample: Sample,
    moved: Vec<bool>,
    delivered: u64,
}

pub(super) fn run(workflow: &Workflow, seed: u64, is_observed: bool) -> Outcome {
    let (mut simulation, topology) = Simulation::new(workflow, seed);
    let info = proto::RunInfo {
        interval_nanos: INTERVAL,
        ..Default::default()
    };
    let (mut fold, mut live) = (Pipeline::new(info, Settings::default()), Vec::new());
    fold.extend(&topology).unwrap();
    let mut next_sample = INTERVAL;
    simulation.settle();
    while let Some(Reverse((at, event))) = simulation.events.pop() {
        while is_observed && next_sample < at {
            let snapshot = fold.push(simulation.sample_at(next_sample)).unwrap();
            if (CHECKED_FROM..DURATION).contains(&next_sample) {
                live.push(snapshot.status().clone());
            }
            next_sample += INTERVAL;
        }
        simulation.now = at;
        simulation.handle(event);
        simulation.settle();
    }
    let throughput = simulation.delivered as f64 / (simulation.now as f64 / SECOND);
    simulation.sample.set_state(proto::State::Completed);
    let report = is_observed.then(|| fold.push(simulation.sample_at(simulation.now)).unwrap());
    Outcome {
        throughput,
        statuses: report.map(|report| (live, report.status().clone())),
    }
}

impl<'a> Simulation<'a> {
    fn new(workflow: &'a Workflow, seed: u64) -> (Self, Topology) {
        let (mut topology, mut sample) = (Topology::default(), Sample::default());
        let (mut workers, mut channels, mut firsts) = (Vec::new(), Vec::new(), Vec::new());
        for (position, operator) in workflow.operators.iter().enumerate() {
            let id = format!("op{position}");
            topology.operators.push(proto::Operator {
                id,
                sequential: operator.pairs,
                ..Default::default()
            });
            sample.operators.push(Default::default());
            firsts.push(workers.len());
            for index in 0..operator.workers {
                topology.workers.push(proto::Worker {
                    operator: position as u32,
                    index: index as u32,
                });
                let (state, inputs) = (proto::State::Running.into(), vec![Default::default(); 2]);
                sample.workers.push(proto::WorkerSample {
                    state,
                    inputs,
                    starts: 1,
                    ..Default::default()
                });
                workers.push(Worker {
                    operator: position,
                    activity: Activity::StarvedAny,
                    ..Worker::default()
                });
            }
        }
        for (position, link) in workflow.links.iter().enumerate() {
            let (source, target, port) = (link.source as u32, link.target as u32, link.port as u32);
            topology.links.push(proto::Link {
                source,
                target,
                port,
                source_port: Some(0),
                ..Default::default()
            });
            for from in 0..workflow.operators[link.source].workers {
                let sender = firsts[link.source] + from;
                workers[sender]
                    .outputs
                    .push((channels.len(), link.target, from));
                for to in 0..workflow.operators[link.target].workers {
                    let (receiver, source_worker, target_worker) =
                        (firsts[link.target] + to, Some(from as u32), Some(to as u32));
                    workers[receiver].inputs.push(channels.len());
                    channels.push(Channel {
                        link: position,
                        sender,
                        receiver,
                    });
                    topology.channels.push(proto::Channel {
                        link: position as u32,
                        source_worker,
                        target_worker,
                        ..Default::default()
                    });
                    sample.channels.push(proto::ChannelSample {
                        maximum: link.credit,
                        ..Default::default()
                    });
                }
            }
        }
        let simulation = Self {
            workflow,
            random: Rng::with_seed(seed),
            now: 0,
            events: BinaryHeap::new(),
            woken: (0..workers.len()).collect(),
            moved: vec![false; workflow.operators.len()],
            workers,
            channels,
            sample,
            delivered: 0,
        };
        (simulation, topology)
    }

    fn handle(&mut self, event: Event) {
        match event {
            Event::WorkDone(worker) => {
                self.make_output(worker);
                self.go_on(worker);
            }
            Event::InputCame(worker) => self.go_on(worker),
            Event::RecordArrived(channel) => {
                let row = &mut self.sample.channels[channel];
                (row.in_flight, row.queued) = (row.in_flight - 1, row.queued + 1);
                self.woken.push(self.channels[channel].receiver);
            }
            Event::CreditReturned(channel) => {
                self.sample.channels[channel].in_flight -= 1;
                self.woken.push(self.channels[channel].sender);
            }
        }
    }

    fn settle(&mut self) {
        while let Some(worker) = self.woken.pop() {
            if matches!(
                self.workers[worker].activity,
                Activity::Blocked | Activity::StarvedAny | Activity::StarvedNamed
            ) {
                self.go_on(worker);
            }
        }
    }

    /// Sends what the worker holds, takes its next record and starts on it, or else makes it wait.
    fn go_on(&mut self, worker: usize) {
        while let Some(&channel) = self.workers[worker].unsent.front() {
            let row = &mut self.sample.channels[channel];
            if row.in_flight + row.queued == row.maximum {
                return self.set(
                    worker,
                    Activity::Blocked,
                    Some(WaitsOn::Channel(channel as u32)),
                );
            }
            row.in_flight += 1;
            (row.sent_messages, row.sent_records) = (row.sent_messages + 1, row.sent_records + 1);
            self.workers[worker].unsent.pop_front();
            self.moved[self.workers[worker].operator] = true;
            self.cross(channel, Event::RecordArrived(channel));
        }
        let has_input = if self.workers[worker].inputs.is_empty() {
            self.take_from_outside(worker)
        } else {
            self.take(worker)
        };
        if has_input {
            let cost = self.workflow.operators[self.workers[worker].operator].cost;
            let nanos = cost * SECOND * (1.0 + JITTER * (2.0 * self.random.f64() - 1.0));
            self.set(worker, Activity::Data, None);
            self.events
                .push(Reverse((self.now + nanos as u64, Event::WorkDone(worker))));
        }
    }

    fn take_from_outside(&mut self, position: usize) -> bool {
        let worker = &mut self.workers[position];
        let (operator, arrival) = (
            &self.workflow.operators[worker.operator],
            worker.next_arrival,
        );
        if self.now.max(arrival) >= DURATION {
            self.set(position, Activity::Unspecified, None);
            self.sample.workers[position].set_state(proto::State::Completed);
            return false;
        }
        if arrival > self.now {
            self.events
                .push(Reverse((arrival, Event::InputCame(position))));
            self.set(position, Activity::StarvedOutside, None);
            return false;
        }
        worker.next_arrival += operator
            .arrivals
            .map_or(0, |rate| (SECOND * operator.workers as f64 / rate) as u64);
        true
    }

    fn take(&mut self, position: usize) -> bool {
        let worker = &mut self.workers[position];
        let (pairs, count) = (
            self.workflow.operators[worker.operator].pairs,
            worker.inputs.len(),
        );
        let is_ready = |channel: usize| {
            self.sample.channels[channel].queued > 0
                && (!pairs || self.workflow.links[self.channels[channel].link].port == worker.port)
        };
        // One that pairs takes the longest queue of a port, as turns would skip between its two ports.
        let ready = (0..count)
            .map(|offset| (worker.next_input + offset) % count)
            .filter(|&turn| is_ready(worker.inputs[turn]));
        let turn = if pairs {
            ready.max_by_key(|&turn| self.sample.channels[worker.inputs[turn]].queued)
        } else {
            { ready }.next()
        };
        let Some(turn) = turn else {
            let port = pairs.then_some(WaitsOn::Port(worker.port as u32));
            self.set(
                position,
                if pairs {
                    Activity::StarvedNamed
                } else {
                    Activity::StarvedAny
                },
                port,
            );
            return false;
        };
        let channel = worker.inputs[turn];
        worker.next_input = turn + 1;
        worker.port ^= usize::from(pairs);
        let needs_its_pair = worker.port == 1;
        self.delivered += u64::from(worker.outputs.is_empty());
        self.moved[worker.operator] = true;
        let row = &mut self.sample.channels[channel];
        (row.queued, row.in_flight) = (row.queued - 1, row.in_flight + 1);
        (row.taken_messages, row.taken_records) = (row.taken_messages + 1, row.taken_records + 1);
        self.cross(channel, Event::CreditReturned(channel));
        !needs_its_pair || self.take(position)
    }

    fn cross(&mut self, channel: usize, event: Event) {
        match (self.workflow.links[self.channels[channel].link].latency * SECOND) as u64 {
            0 => self.handle(event),
            nanos => self.events.push(Reverse((self.now + nanos, event))),
        }
    }

    fn make_output(&mut self, position: usize) {
        let worker = &mut self.workers[position];
        worker.owed += self.workflow.operators[worker.operator].selectivity;
        while worker.owed >= 1.0 {
            worker.owed -= 1.0;
            for (first, target, turn) in &mut worker.outputs {
                let target = &self.workflow.operators[*target];
                let is_hot = target.hot_key > 0.0 && self.random.f64() < target.hot_key;
                *turn += usize::from(!is_hot);
                worker
                    .unsent
                    .push_back(*first + if is_hot { 0 } else { *turn % target.workers });
            }
        }
    }

    fn set(&mut self, position: usize, activity: Activity, waits_on: Option<WaitsOn>) {
        if (
            self.workers[position].activity,
            self.workers[position].waits_on,
        ) != (activity, waits_on)
        {
            self.book(position);
            self.sample.workers[position].activity_nanos = 0;
            (
                self.workers[position].activity,
                self.workers[position].waits_on,
            ) = (activity, waits_on);
        }
    }

    /// Adds the time since the last call to the worker's present activity.
    fn book(&mut self, position: usize) {
        let (worker, row) = (
            &mut self.workers[position],
            &mut self.sample.workers[position],
        );
        let spent = self.now - std::mem::replace(&mut worker.since, self.now);
        let times = row.times.get_or_insert_default();
        row.activity_nanos += spent;
        match worker.activity {
            Activity::Data => times.data_nanos += spent,
            Activity::StarvedAny => times.starved_any_nanos += spent,
            Activity::StarvedNamed => times.starved_named_nanos += spent,
            Activity::StarvedOutside => times.starved_outside_nanos += spent,
            Activity::Blocked => times.blocked_nanos += spent,
            _ => {}
        }
        match worker.waits_on {
            Some(WaitsOn::Channel(channel)) => {
                self.sample.channels[channel as usize].blocked_nanos += spent
            }
            Some(WaitsOn::Port(port)) => row.inputs[port as usize].starved_nanos += spent,
            None => {}
        }
    }

    fn sample_at(&mut self, now: u64) -> &Sample {
        let passed = now - self.sample.elapsed_nanos;
        (self.now, self.sample.elapsed_nanos) = (now, now);
        for row in &mut self.sample.channels {
            row.observed_nanos += passed;
            row.filled_nanos += passed * (row.in_flight + row.queued) / row.maximum;
            row.blocked_senders = 0;
        }
        for position in 0..self.workers.len() {
            self.book(position);
            let (worker, row) = (&self.workers[position], &mut self.sample.workers[position]);
            row.set_activity(worker.activity);
            row.waits_on = worker.waits_on;
            if let Some(WaitsOn::Channel(channel)) = worker.waits_on {
                self.sample.channels[channel as usize].blocked_senders += 1;
            }
        }
        for (row, moved) in self.sample.operators.iter_mut().zip(&mut self.moved) {
            if std::mem::take(moved) {
                row.moved_at_nanos = now;
            }
        }
        &self.sample
    }
}
