//! The steps of the work on one record: computing, calls to services, and gates.

use std::collections::VecDeque;

use flowgauge_proto::Activity;

use super::{Event, SECOND, Simulation, nanos, probes::Cause};
use crate::random_graphs::workflow::{Gate, Service, Step, Wait};

/// The length of a step varies evenly by this much either way.
const JITTER: f64 = 0.3;

pub(super) struct GateState {
    permits: usize,
    waiters: VecDeque<usize>,
}

impl GateState {
    pub(super) fn new(gate: &Gate) -> Self {
        Self {
            permits: gate.permits,
            waiters: VecDeque::new(),
        }
    }
}

/// The service that an operator calls.
#[derive(Default)]
pub(super) struct ServiceState {
    /// When each connection is free again. Under a rate limit, when the next call may begin.
    free_at: Vec<u64>,
}

impl ServiceState {
    /// Books a call of this length that is made now, and returns when it ends.
    fn call(&mut self, service: Service, now: u64, length: u64) -> u64 {
        let (slots, occupied_for) = match service {
            Service::Unlimited => return now + length,
            Service::Connections(connections) => (connections, length),
            Service::RateLimit(rate) => (1, nanos(1.0 / rate)),
        };
        self.free_at.resize(slots, 0);
        let first_free = self.free_at.iter_mut().min().unwrap();
        let begin = now.max(*first_free);
        *first_free = begin + occupied_for;
        begin + length
    }
}

impl Simulation<'_> {
    /// Returns whether the step is over at once.
    pub(super) fn begin_step(&mut self, worker: usize, step: Step) -> bool {
        match step {
            Step::Compute(seconds) => self.compute(worker, seconds),
            Step::Call(seconds, service, wait) => {
                let length = self.jittered(worker, seconds);
                let state = &mut self.operators[self.workers[worker].operator].service;
                let end = state.call(service, self.now, length);
                self.wait_until(worker, end, wait);
            }
            Step::Acquire(gate) if self.gates[gate].permits > 0 => {
                self.gates[gate].permits -= 1;
                return true;
            }
            Step::Acquire(gate) => {
                self.gates[gate].waiters.push_back(worker);
                let cause = Cause::Operator(self.workflow.gates[gate].released_by);
                self.set(worker, Activity::Awaiting, None, cause);
            }
            Step::Release(gate) => {
                self.release(gate);
                return true;
            }
        }
        false
    }

    pub(super) fn compute(&mut self, worker: usize, seconds: f64) {
        let length = self.jittered(worker, seconds);
        self.set(worker, Activity::Data, None, Cause::Computing);
        if self.workflow.cores.is_some() {
            self.processor.add(worker, length);
        } else {
            self.schedule(self.now + length, Event::StepDone(worker));
        }
    }

    pub(super) fn wait_until(&mut self, worker: usize, end: u64, wait: Wait) {
        let (activity, cause) = match wait {
            Wait::Awaited => (Activity::Awaiting, Cause::Unknown),
            Wait::Sleep => (Activity::Data, Cause::Sleeping),
            Wait::Network => (Activity::Data, Cause::Network),
        };
        self.set(worker, activity, None, cause);
        self.schedule(end, Event::StepDone(worker));
    }

    /// Hands a permit to the worker that has waited longest, or else puts the permit back.
    pub(super) fn release(&mut self, gate: usize) {
        match self.gates[gate].waiters.pop_front() {
            Some(waiter) => self.schedule(self.now, Event::StepDone(waiter)),
            None => self.gates[gate].permits += 1,
        }
    }

    /// A step for a whole batch varies less, as the sum over its records would.
    fn jittered(&mut self, worker: usize, seconds: f64) -> u64 {
        let batch = self.workflow.operators[self.workers[worker].operator].batch;
        let jitter = batch.map_or(JITTER, |records| JITTER / (records as f64).sqrt());
        (seconds * SECOND * (1.0 + jitter * (2.0 * self.random.f64() - 1.0))) as u64
    }
}
