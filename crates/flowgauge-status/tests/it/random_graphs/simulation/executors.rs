//! Threads on which workers take turns: the runtime's pool, and the lanes.
//!
//! A turn is a poll, or a step on a lane. It lasts until the worker has to wait or its budget is spent.

use std::collections::VecDeque;

use flowgauge_proto::Activity;

use super::{Simulation, probes::Cause};
use crate::random_graphs::workflow::Host;

/// The position of the runtime's pool among the executors. The lanes follow it.
pub(super) const POOL: usize = 0;
/// The records of one poll. tokio's budget is 128 operations, and a record takes two.
const POLL_BUDGET: u32 = 64;
/// The records of one step on a lane.
const LANE_BUDGET: u32 = 4;

pub(super) struct Executor {
    idle_threads: usize,
    queue: VecDeque<usize>,
}

impl Executor {
    pub(super) fn new(threads: usize) -> Self {
        Self {
            idle_threads: threads,
            queue: VecDeque::new(),
        }
    }
}

#[derive(Clone, Copy, Default)]
pub(super) enum Turn {
    /// The worker waits for something other than a thread, or has a thread of its own.
    #[default]
    None,
    Queued,
    Running {
        since: u64,
        budget: u32,
    },
}

impl Simulation<'_> {
    /// Lets the worker go on, as soon as it has a thread.
    pub(super) fn resume(&mut self, position: usize) {
        let worker = &self.workers[position];
        match (worker.executor, worker.turn) {
            (None, _) | (_, Turn::Running { .. }) => self.go_on(position),
            (Some(executor), _) => self.enqueue(position, executor),
        }
    }

    fn enqueue(&mut self, position: usize, executor: usize) {
        let worker = &self.workers[position];
        let activity = match self.workflow.operators[worker.operator].host {
            // A source has no input to be starved of.
            Host::Lanes { tells_runnable } if !tells_runnable && !worker.inputs.is_empty() => {
                Activity::StarvedAny
            }
            _ => Activity::Runnable,
        };
        self.set(position, activity, None, Cause::Unknown);
        self.workers[position].turn = Turn::Queued;
        self.executors[executor].queue.push_back(position);
    }

    /// Gives an idle thread to the worker that has waited longest for it. Returns whether there was any.
    pub(super) fn begin_turn(&mut self) -> bool {
        let can_begin =
            |executor: &Executor| executor.idle_threads > 0 && !executor.queue.is_empty();
        let Some(executor) = self.executors.iter().position(can_begin) else {
            return false;
        };
        self.executors[executor].idle_threads -= 1;
        let worker = self.executors[executor].queue.pop_front().unwrap();
        self.set(worker, Activity::Data, None, Cause::Unknown);
        self.workers[worker].turn = Turn::Running {
            since: self.now,
            budget: if executor == POOL {
                POLL_BUDGET
            } else {
                LANE_BUDGET
            },
        };
        self.go_on(worker);
        true
    }

    /// Charges one record to the worker's turn. If that spends the budget, the worker yields.
    pub(super) fn keeps_turn(&mut self, position: usize) -> bool {
        let worker = &mut self.workers[position];
        if let (Some(executor), Turn::Running { budget, .. }) = (worker.executor, &mut worker.turn)
        {
            *budget -= 1;
            if *budget == 0 {
                self.enqueue(position, executor);
                return false;
            }
        }
        true
    }

    /// Frees the thread that the worker has borrowed, if it has.
    pub(super) fn end_turn(&mut self, position: usize) {
        let worker = &mut self.workers[position];
        if let (Some(executor), Turn::Running { since, .. }) = (worker.executor, worker.turn) {
            worker.turn = Turn::None;
            self.executors[executor].idle_threads += 1;
            self.count_step(position, self.now - since);
        }
    }
}
