//! A discrete-event simulation of a [`Workflow`], which reports as an engine's probes would.
//!
//! It knows the messages of `proto/`, and nothing of `flowgauge_status`. Times are in nanoseconds.

mod channels;
mod executors;
mod probes;
mod processor;
mod setup;
mod steps;
mod workers;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fastrand::Rng;
use flowgauge_proto::{Activity, Sample, Topology};

use self::{
    channels::Channel,
    executors::{Executor, Turn},
    processor::Processor,
    steps::{GateState, ServiceState},
    workers::Worker,
};
use super::workflow::{Ending, Workflow};

const SECOND: f64 = 1e9;
/// The time between two samples.
pub(super) const INTERVAL: u64 = 250_000_000;

/// Takes each sample, with what is new in the topology.
pub(super) type Observer<'a> = &'a mut dyn FnMut(&Topology, &Sample);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Event {
    StepDone(usize),
    InputCame(usize),
    RecordArrived(usize),
    CreditReturned(usize),
}

#[derive(Default)]
struct OperatorState {
    /// The positions of its workers, those that have ended included.
    workers: Vec<usize>,
    /// The positions of its tasks that have ended, which later tasks take over.
    vacant: Vec<usize>,
    live_workers: usize,
    /// At a source: the records that it has read.
    records_read: u64,
    service: ServiceState,
    /// Whether it has moved since the last sample.
    moved: bool,
}

struct Simulation<'a> {
    workflow: &'a Workflow,
    seed: u64,
    random: Rng,
    now: u64,
    events: BinaryHeap<Reverse<(u64, Event)>>,
    /// Workers whose wait on a channel may be over.
    woken: Vec<usize>,
    operators: Vec<OperatorState>,
    workers: Vec<Worker>,
    channels: Vec<Channel>,
    gates: Vec<GateState>,
    executors: Vec<Executor>,
    processor: Processor,
    /// What has been declared since the last sample.
    topology: Topology,
    sample: Sample,
    delivered: u64,
}

fn nanos(seconds: f64) -> u64 {
    (seconds * SECOND) as u64
}

/// Runs the workflow to its end, and returns the records a second that its sinks delivered.
pub(super) fn run(workflow: &Workflow, seed: u64, mut observer: Option<Observer>) -> f64 {
    let mut simulation = Simulation::new(workflow, seed);
    let end = match workflow.ending {
        Ending::Cut => nanos(workflow.seconds),
        Ending::SourcesEnd | Ending::EndOfStream => u64::MAX,
    };
    let mut next_sample = INTERVAL;
    simulation.settle();
    while let Some((at, event)) = simulation.next_event() {
        while let Some(observer) = observer.as_mut().filter(|_| next_sample < at.min(end)) {
            simulation.advance_to(next_sample);
            simulation.report(observer);
            next_sample += INTERVAL;
        }
        simulation.advance_to(at.min(end));
        if at >= end {
            break;
        }
        simulation.handle(event);
        simulation.settle();
    }
    if let Some(observer) = &mut observer {
        simulation.complete();
        simulation.report(observer);
    }
    simulation.delivered as f64 / (simulation.now as f64 / SECOND)
}

impl Simulation<'_> {
    fn next_event(&mut self) -> Option<(u64, Event)> {
        let timer = self.events.peek().map_or(u64::MAX, |next| next.0.0);
        match self.processor.next_done() {
            Some((at, worker)) if at < timer => Some((at, Event::StepDone(worker))),
            _ => self.events.pop().map(|next| next.0),
        }
    }

    fn advance_to(&mut self, now: u64) {
        self.now = now;
        self.processor.advance_to(now);
    }

    fn schedule(&mut self, at: u64, event: Event) {
        self.events.push(Reverse((at, event)));
    }

    fn handle(&mut self, event: Event) {
        match event {
            Event::StepDone(worker) => {
                self.processor.remove(worker);
                self.resume(worker);
            }
            Event::InputCame(worker) => self.resume(worker),
            Event::RecordArrived(channel) => self.record_arrived(channel),
            Event::CreditReturned(channel) => self.credit_returned(channel),
        }
    }

    /// Lets every worker go on that can do so at this instant.
    fn settle(&mut self) {
        loop {
            if let Some(position) = self.woken.pop() {
                let worker = &self.workers[position];
                let waits = matches!(
                    worker.activity,
                    Activity::Blocked | Activity::StarvedAny | Activity::StarvedNamed
                );
                if waits && !matches!(worker.turn, Turn::Queued) {
                    self.resume(position);
                }
            } else if !self.begin_turn() {
                return;
            }
        }
    }
}
