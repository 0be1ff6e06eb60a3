//! A worker's life: it takes a record, does its operator's steps, sends the output, and begins again.

use std::collections::VecDeque;

use fastrand::Rng;
use flowgauge_proto::{self as proto, Activity, worker_sample::WaitsOn};

use super::{Event, SECOND, Simulation, channels::Output, executors::Turn, nanos, probes::Cause};
use crate::random_graphs::workflow::Ending;

#[derive(Default)]
pub(super) struct Worker {
    pub(super) operator: usize,
    pub(super) next: Next,
    /// Whether it is a task that was started for one record.
    pub(super) is_spawned: bool,
    /// The records that it has begun to work on.
    pub(super) records: u64,
    /// In a sort, the records that it holds.
    pub(super) held: u64,
    /// The part of a record that its selectivity has made so far.
    pub(super) owed: f64,

    pub(super) inputs: Vec<usize>,
    pub(super) next_input: usize,
    /// In an operator that pairs, the port that it needs next.
    pub(super) port: usize,
    pub(super) next_arrival: u64,
    pub(super) arrival_random: Rng,
    pub(super) outputs: Vec<Output>,
    /// The channels on which it still has to send a record.
    pub(super) unsent: VecDeque<usize>,

    /// The pool or lane on which it takes turns. `None` if it has a thread of its own.
    pub(super) executor: Option<usize>,
    pub(super) turn: Turn,

    pub(super) activity: Activity,
    pub(super) waits_on: Option<WaitsOn>,
    pub(super) cause: Cause,
    /// Up to when its time has been booked, by the run's clock and by the processor's.
    pub(super) booked: (u64, u64),
}

/// What a worker does when it next goes on.
#[derive(Clone, Copy, Default)]
pub(super) enum Next {
    #[default]
    Take,
    Step(usize),
    MakeOutput,
    Send,
}

impl Simulation<'_> {
    /// Lets the worker go on until it has to wait, or has begun something that takes time.
    pub(super) fn go_on(&mut self, position: usize) {
        let operator = &self.workflow.operators[self.workers[position].operator];
        loop {
            let worker = &mut self.workers[position];
            let goes_on = match worker.next {
                Next::Take if worker.inputs.is_empty() => self.take_from_outside(position),
                Next::Take => self.take(position),
                Next::Step(step) if step < operator.steps.len() => {
                    worker.next = Next::Step(step + 1);
                    self.begin_step(position, operator.steps[step])
                }
                Next::Step(_) if operator.sort_cost.is_some() => {
                    (worker.held, worker.next) = (worker.held + 1, Next::Take);
                    self.keeps_turn(position)
                }
                Next::Step(_) | Next::MakeOutput => {
                    worker.next = Next::Send;
                    match operator.spawns {
                        Some(child) if !worker.is_spawned => self.spawn(position, child),
                        _ => self.make_output(position),
                    }
                    true
                }
                Next::Send => self.send(position) && self.finish_record(position),
            };
            if !goes_on {
                return;
            }
        }
    }

    pub(super) fn begin_record(&mut self, position: usize) {
        let worker = &mut self.workers[position];
        let operator = &self.workflow.operators[worker.operator];
        worker.records += 1;
        let only_spawns = operator.spawns == Some(worker.operator);
        let only_collects = !worker.records.is_multiple_of(operator.batch.unwrap_or(1));
        worker.next = if only_spawns || only_collects {
            Next::MakeOutput
        } else {
            Next::Step(0)
        };
    }

    /// Returns whether the worker goes on to another record at once.
    fn finish_record(&mut self, position: usize) -> bool {
        let worker = &mut self.workers[position];
        worker.next = Next::Take;
        let (operator, is_spawned) = (worker.operator, worker.is_spawned);
        self.delivered += u64::from(is_spawned && worker.outputs.is_empty());
        if let Some(gate) = self.workflow.operators[operator].acknowledges {
            self.release(gate);
        }
        if is_spawned {
            self.end(position);
            self.operators[operator].vacant.push(position);
            return false;
        }
        self.keeps_turn(position)
    }

    fn take_from_outside(&mut self, position: usize) -> bool {
        let worker = &mut self.workers[position];
        let operator = &self.workflow.operators[worker.operator];
        let (arrival, state) = (worker.next_arrival, &mut self.operators[worker.operator]);
        let has_ended = match operator.records {
            Some(records) => state.records_read == records,
            None if self.workflow.ending == Ending::Cut => false,
            None => self.now.max(arrival) >= nanos(self.workflow.seconds),
        };
        if has_ended {
            self.end(position);
            return false;
        }
        if arrival > self.now {
            self.schedule(arrival, Event::InputCame(position));
            self.set(position, Activity::StarvedOutside, None, Cause::Unknown);
            return false;
        }
        if let Some(arrivals) = operator.arrivals {
            let mut gap = SECOND * operator.workers as f64 / arrivals.per_second;
            if arrivals.random {
                gap *= -(1.0 - worker.arrival_random.f64()).ln();
            }
            worker.next_arrival += gap as u64;
        }
        state.records_read += 1;
        self.begin_record(position);
        true
    }

    /// No more input will come: a sort emits its next record, and any other worker ends.
    pub(super) fn finish_input(&mut self, position: usize) {
        let worker = &mut self.workers[position];
        match self.workflow.operators[worker.operator].sort_cost {
            Some(cost) if worker.held > 0 => {
                (worker.held, worker.next) = (worker.held - 1, Next::MakeOutput);
                self.compute(position, cost);
            }
            _ => self.end(position),
        }
    }

    fn spawn(&mut self, parent: usize, operator: usize) {
        let vacant = self.operators[operator].vacant.pop();
        let position = vacant.unwrap_or_else(|| self.add_worker(operator));
        let task = &mut self.workers[position];
        (task.is_spawned, task.next) = (true, Next::Step(0));
        let starter = self.workers[parent].operator;
        self.sample.operators[operator].started_by =
            (starter != operator).then_some(starter as u32);
        self.start(position);
        self.resume(position);
    }

    pub(super) fn start(&mut self, position: usize) {
        let row = &mut self.sample.workers[position];
        row.set_state(proto::State::Running);
        row.starts += 1;
        let state = &mut self.operators[self.workers[position].operator];
        (state.live_workers, state.moved) = (state.live_workers + 1, true);
    }

    fn end(&mut self, position: usize) {
        self.set(position, Activity::Unspecified, None, Cause::Unknown);
        self.sample.workers[position].set_state(proto::State::Completed);
        let state = &mut self.operators[self.workers[position].operator];
        (state.live_workers, state.moved) = (state.live_workers - 1, true);
        if self.workflow.ending == Ending::EndOfStream {
            self.close_channels(position);
        }
    }
}
