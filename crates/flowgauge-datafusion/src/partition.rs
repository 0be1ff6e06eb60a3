//! One partition of one node, as a worker.
//!
//! A partition's work is spread over pollables: its stream, and the tasks that it spawns. These can run
//! on several threads at once, but a flowgauge worker has one activity at a time. So the partition
//! counts its pollables in each state, and the worker shows the most active of those states.

use std::sync::{Mutex, OnceLock};

use flowgauge::{Activity, ChannelId, Lane, Moment, Operator, Size, Worker};

use crate::graph::Role;
use crate::lock;

/// What one pollable is doing.
#[derive(Clone, Copy)]
pub(crate) enum PollState {
    /// Being polled, in the node's own code.
    Working,
    /// Being polled, and inside the poll of the input on this channel.
    PollingInput(ChannelId),
    /// Ready to be polled.
    Runnable,
    /// Pending because the input on this channel is.
    Starved(ChannelId),
    /// A stream whose reader, on this channel, has not asked for the next batch.
    Blocked(ChannelId),
    /// A task that has taken a batch, and is pending before it asks for another.
    Sending,
    /// Pending for a reason that only the node's [`Role`] can tell.
    Waiting,
}

/// How a worker ends. The worst outcome among its pollables counts.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Outcome {
    #[default]
    Completed,
    Killed,
    Failed,
}

/// Identifies a pollable among the live ones.
pub(crate) type PollableId = usize;

pub(crate) struct Partition {
    operator: Operator,
    index: u32,
    role: Role,
    /// Set if this partition is the topmost stream of a task. The lane lasts as long as the execution,
    /// so that no unrelated task is given its number.
    pub(crate) lane: OnceLock<Lane>,
    /// No code of the host runs while this is locked.
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// `Some` while the partition has a pollable.
    worker: Option<Worker>,
    outcome: Outcome,
    has_lane: bool,
    counts: StateCounts,
    /// Since when several pollables have been working at once.
    concurrent_since: Option<Moment>,
}

#[derive(Default)]
struct StateCounts {
    pollables: usize,
    polled: usize,
    working: usize,
    runnable: usize,
    sending: usize,
    /// The longest wait comes first, and is the one that the worker names.
    starved: Vec<(PollableId, ChannelId)>,
    blocked: Vec<(PollableId, ChannelId)>,
    /// The channel of the partition's stream, once that has ended.
    former_output: Option<ChannelId>,
}

impl StateCounts {
    fn add(&mut self, pollable: PollableId, poll_state: PollState) {
        self.pollables += 1;
        self.polled += usize::from(matches!(
            poll_state,
            PollState::Working | PollState::PollingInput(_)
        ));
        match poll_state {
            PollState::Working => self.working += 1,
            PollState::Runnable => self.runnable += 1,
            PollState::Sending => self.sending += 1,
            PollState::PollingInput(channel) | PollState::Starved(channel) => {
                self.starved.push((pollable, channel))
            }
            PollState::Blocked(channel) => self.blocked.push((pollable, channel)),
            PollState::Waiting => {}
        }
    }

    fn remove(&mut self, pollable: PollableId, poll_state: PollState) {
        self.pollables -= 1;
        self.polled -= usize::from(matches!(
            poll_state,
            PollState::Working | PollState::PollingInput(_)
        ));
        match poll_state {
            PollState::Working => self.working -= 1,
            PollState::Runnable => self.runnable -= 1,
            PollState::Sending => self.sending -= 1,
            PollState::PollingInput(_) | PollState::Starved(_) => {
                self.starved.retain(|&(other, _)| other != pollable)
            }
            PollState::Blocked(_) => self.blocked.retain(|&(other, _)| other != pollable),
            PollState::Waiting => {}
        }
    }

    fn activity(&self, role: Role) -> Activity<'static> {
        if self.working > 0 {
            Activity::DATA
        } else if self.runnable > 0 {
            Activity::RUNNABLE
        } else if let Some(&(_, channel)) = self.blocked.first() {
            Activity::blocked_on(channel)
        } else if let Some(&(_, channel)) = self.starved.first() {
            Activity::starved_on(channel)
        } else if self.sending > 0 && role == Role::Repartition {
            // A repartition blocks its senders only when every output has a batch waiting. While this
            // output still waits for a batch, the task is not blocked and has merely yielded its
            // thread.
            self.former_output
                .map_or(Activity::RUNNABLE, Activity::blocked_on)
        } else {
            role.own_wait()
        }
    }
}

impl Partition {
    pub(crate) fn new(operator: Operator, index: u32, role: Role) -> Self {
        Self {
            operator,
            index,
            role,
            lane: OnceLock::new(),
            state: Mutex::default(),
        }
    }

    pub(crate) fn index(&self) -> u32 {
        self.index
    }

    /// Moves a pollable from one state to another. `from` is `None` at its start, and `to` at its end.
    pub(crate) fn change(
        &self,
        pollable: PollableId,
        from: Option<PollState>,
        to: Option<PollState>,
    ) {
        let state = &mut *lock(&self.state);
        let worker = state
            .worker
            .get_or_insert_with(|| self.operator.worker_at(self.index));
        let (counts, now) = (&mut state.counts, worker.now());
        if let Some(since) = state.concurrent_since {
            // The worker's busy time covers one pollable. The others' time is added to the operator.
            self.operator
                .add_helper_time(now.since(since).saturating_mul(counts.working as u32 - 1));
        }
        let was_polled = counts.polled > 0;
        if let Some(from) = from {
            counts.remove(pollable, from);
        }
        if let Some(to) = to {
            counts.add(pollable, to);
        }
        state.concurrent_since = (counts.working > 1).then_some(now);
        match (was_polled, counts.polled > 0) {
            (false, true) => worker.begin_step_at(now),
            (true, false) => worker.end_step_at(counts.activity(self.role), now),
            _ => worker.set_at(counts.activity(self.role), now),
        }
        if counts.pollables == 0 {
            state.end_worker();
        }
    }

    /// Records how a pollable is about to end, and its output channel if it is the stream.
    pub(crate) fn note_end(&self, outcome: Outcome, output: Option<ChannelId>) {
        let mut state = lock(&self.state);
        state.outcome = state.outcome.max(outcome);
        state.counts.former_output = output.or(state.counts.former_output);
    }

    pub(crate) fn output(&self, size: Size) {
        if let Some(worker) = &mut lock(&self.state).worker {
            worker.output(0, size);
        }
    }

    /// Puts the worker on `lane`, unless it has one.
    pub(crate) fn join(&self, lane: &Lane) {
        let state = &mut *lock(&self.state);
        if let Some(worker) = state.worker.as_mut().filter(|_| !state.has_lane) {
            worker.join(lane);
            state.has_lane = true;
        }
    }
}

impl State {
    fn end_worker(&mut self) {
        if std::thread::panicking() {
            // A worker dropped during a panic is marked as failed, but the panic may be another node's.
            self.outcome = self.outcome.max(Outcome::Killed);
        }
        (self.has_lane, self.counts.former_output) = (false, None);
        match (self.worker.take(), std::mem::take(&mut self.outcome)) {
            (Some(worker), Outcome::Failed) => worker.fail(),
            (Some(worker), Outcome::Killed) => worker.kill(),
            _completed => {}
        }
    }
}
