//! Books each worker's time, and makes the samples that flowgauge's sampler would make.

use flowgauge_proto::{self as proto, Activity, Lengths, worker_sample::WaitsOn};

use super::{Observer, Simulation, executors::Turn};
use crate::random_graphs::workflow::Probes;

/// The cores that are reported for a machine on which each thread finds a free core.
const MANY_CORES: usize = 64;
/// The system's id of the first worker's thread.
const FIRST_THREAD_ID: u32 = 1000;

/// What the kernel, or a task's waker, can tell of the cause of an activity.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Cause {
    #[default]
    Unknown,
    Computing,
    Sleeping,
    Network,
    /// It waits for a worker of this operator.
    Operator(usize),
}

/// Adds a length to a histogram, whose buckets `sample.proto` defines.
fn count(lengths: &mut Option<Lengths>, nanos: u64) {
    let bucket = match nanos {
        0..64 => nanos / 16,
        _ => {
            let shift = u64::from(nanos.ilog2()) - 2;
            (shift - 3) * 4 + (nanos >> shift) - 4
        }
    } as usize;
    let lengths = lengths.get_or_insert_default();
    if lengths.counts.len() <= bucket {
        lengths.counts.resize(bucket + 1, 0);
    }
    lengths.counts[bucket] += 1;
    lengths.longest_nanos = lengths.longest_nanos.max(nanos);
}

impl Simulation<'_> {
    /// Changes what the worker does. A worker that is no longer busy gives up a borrowed thread.
    pub(super) fn set(
        &mut self,
        position: usize,
        activity: Activity,
        waits_on: Option<WaitsOn>,
        cause: Cause,
    ) {
        let worker = &self.workers[position];
        let changes = worker.activity != activity || worker.waits_on != waits_on;
        if !changes && worker.cause == cause {
            return;
        }
        self.book(position);
        if changes {
            self.count_wait(position);
            self.sample.workers[position].activity_nanos = 0;
        }
        let worker = &mut self.workers[position];
        (worker.activity, worker.waits_on, worker.cause) = (activity, waits_on, cause);
        if activity != Activity::Data {
            self.end_turn(position);
        }
    }

    /// Adds the time since the last call to the worker's present activity.
    fn book(&mut self, position: usize) {
        let worker = &mut self.workers[position];
        let before = std::mem::replace(&mut worker.booked, (self.now, self.processor.clock()));
        let (spent, row) = (self.now - before.0, &mut self.sample.workers[position]);
        let times = row.times.get_or_insert_default();
        *match worker.activity {
            Activity::Data => &mut times.data_nanos,
            Activity::StarvedAny => &mut times.starved_any_nanos,
            Activity::StarvedNamed => &mut times.starved_named_nanos,
            Activity::StarvedOutside => &mut times.starved_outside_nanos,
            Activity::Blocked => &mut times.blocked_nanos,
            Activity::Awaiting => &mut times.awaiting_nanos,
            Activity::Runnable => &mut times.runnable_nanos,
            Activity::Unspecified | Activity::Control | Activity::Paused => return,
        } += spent;
        row.activity_nanos += spent;
        match worker.waits_on {
            Some(WaitsOn::Channel(channel)) if worker.activity == Activity::Blocked => {
                self.sample.channels[channel as usize].blocked_nanos += spent;
            }
            Some(WaitsOn::Channel(channel)) => {
                self.sample.channels[channel as usize].starved_nanos += spent;
            }
            Some(WaitsOn::Port(port)) => row.inputs[port as usize].starved_nanos += spent,
            None => {}
        }
        if self.workflow.probes == Probes::Full {
            let on_core = spent.min(worker.booked.1 - before.1);
            self.book_cause(position, spent, on_core);
        }
    }

    /// `on_core` is the part of `spent` for which a computing thread had a core.
    fn book_cause(&mut self, position: usize, spent: u64, on_core: u64) {
        let (worker, row) = (&self.workers[position], &mut self.sample.workers[position]);
        let operator = &mut self.sample.operators[worker.operator];
        match (worker.cause, &mut operator.thread_times) {
            (Cause::Computing, kernel) => {
                if let Some(kernel) = kernel {
                    kernel.computing_nanos += on_core;
                    kernel.core_wait_nanos += spent - on_core;
                }
                let thread_clock = match row.lane {
                    Some(lane) => &mut self.sample.lanes[lane as usize].cpu_nanos,
                    None => &mut row.cpu_nanos,
                };
                if let Some(clock) = thread_clock {
                    *clock += on_core;
                }
                let cpu = self.sample.cpu.get_or_insert_default();
                *cpu.process_nanos.get_or_insert(0) += on_core;
            }
            (Cause::Sleeping, Some(kernel)) => kernel.sleeping_nanos += spent,
            (Cause::Network, Some(kernel)) => kernel.network_nanos += spent,
            // The kernel does not tell who will wake a thread. It does tell who sleeps on the same lock.
            (Cause::Operator(waker), Some(kernel)) if waker != worker.operator => {
                kernel.parked_nanos += spent;
            }
            (Cause::Operator(waker), _) => {
                let (waker, waits) = (waker as u32, &mut operator.waited_for);
                match waits.iter_mut().find(|wait| wait.operator == waker) {
                    Some(wait) => wait.nanos += spent,
                    None => waits.push(proto::WaitedFor {
                        operator: waker,
                        nanos: spent,
                    }),
                }
            }
            (Cause::Unknown | Cause::Sleeping | Cause::Network, _) => {}
        }
    }

    /// Counts the length of the worker's present activity, if that is a wait on a channel.
    fn count_wait(&mut self, position: usize) {
        let length = self.sample.workers[position].activity_nanos;
        if self.workflow.probes == Probes::Basic || length == 0 {
            return;
        }
        let worker = &self.workers[position];
        let operator = &mut self.sample.operators[worker.operator];
        match (worker.activity, worker.waits_on) {
            (Activity::Blocked, Some(WaitsOn::Channel(channel))) => {
                count(&mut operator.blocked_waits, length);
                let row = &mut self.sample.channels[channel as usize];
                row.blocked_waits += 1;
                row.longest_blocked_nanos = row.longest_blocked_nanos.max(length);
            }
            (Activity::StarvedAny | Activity::StarvedNamed | Activity::StarvedOutside, _) => {
                count(&mut operator.starved_waits, length);
            }
            _ => {}
        }
    }

    pub(super) fn count_step(&mut self, position: usize, length: u64) {
        let worker = &self.workers[position];
        count(&mut self.sample.operators[worker.operator].steps, length);
        // A step is progress only for an operator that has no records to show.
        self.operators[worker.operator].moved |=
            worker.inputs.is_empty() && worker.outputs.is_empty();
    }

    /// Ends the run. The sampler then marks the workers that still live as ended.
    pub(super) fn complete(&mut self) {
        self.sample.set_state(proto::State::Completed);
        if self.workflow.probes == Probes::Full {
            for row in &mut self.sample.workers {
                row.set_state(proto::State::Completed);
            }
        }
    }

    pub(super) fn report(&mut self, observer: Observer) {
        let passed = self.now - std::mem::replace(&mut self.sample.elapsed_nanos, self.now);
        self.sample.sequence += 1;
        self.read_channels(passed);
        self.read_workers();
        for (row, state) in self.sample.operators.iter_mut().zip(&mut self.operators) {
            if std::mem::take(&mut state.moved) {
                row.moved_at_nanos = self.now;
            }
            if row.thread_times.is_some() {
                let lives =
                    |worker: &&usize| self.workers[**worker].activity != Activity::Unspecified;
                let live = state.workers.iter().filter(lives);
                row.thread_ids = live
                    .map(|&worker| FIRST_THREAD_ID + worker as u32)
                    .collect();
            }
        }
        if self.workflow.probes == Probes::Full {
            let cores = self.workflow.cores.unwrap_or(MANY_CORES);
            let cpu = self.sample.cpu.get_or_insert_default();
            let used = *cpu.process_nanos.get_or_insert(0);
            let idle = (cores as u64 * self.now).saturating_sub(used);
            cpu.cores = Some(cores as f64);
            (cpu.idle_nanos, cpu.idle_watched_nanos) = (idle.max(cpu.idle_nanos), self.now);
        }
        observer(&std::mem::take(&mut self.topology), &self.sample);
    }

    fn read_channels(&mut self, passed: u64) {
        self.sample.refusals.clear();
        for (position, channel) in self.channels.iter().enumerate() {
            let row = &mut self.sample.channels[position];
            (row.blocked_senders, row.starved_receivers) = (0, 0);
            if !row.receiver_closed {
                let filled = (passed * (row.in_flight + row.queued)).checked_div(row.maximum);
                row.observed_nanos += passed;
                row.filled_nanos += filled.unwrap_or(0);
            }
            if channel.refused > 0 {
                self.sample.refusals.push(proto::Refusals {
                    channel: position as u32,
                    refused: channel.refused,
                    dropped: channel.dropped,
                });
            }
        }
    }

    fn read_workers(&mut self) {
        for position in 0..self.workers.len() {
            self.book(position);
            let (worker, row) = (&self.workers[position], &mut self.sample.workers[position]);
            row.set_activity(worker.activity);
            row.waits_on = worker.waits_on;
            row.step_nanos = match worker.turn {
                Turn::Running { since, .. } => Some(self.now - since),
                Turn::None | Turn::Queued => None,
            };
            if let Some(WaitsOn::Channel(channel)) = worker.waits_on {
                let row = &mut self.sample.channels[channel as usize];
                match worker.activity {
                    Activity::Blocked => row.blocked_senders += 1,
                    _ => row.starved_receivers += 1,
                }
            }
        }
    }
}
