//! One partition of one node, as a worker.
//!
//! A partition's work is spread over strands: its stream, and the tasks that it spawns. They run on
//! any threads and side by side, while a worker does one thing at a time. So the partition keeps a
//! tally of what its strands do, and the worker does the most active of those things.

use std::sync::{Mutex, OnceLock};

use flowgauge::{Activity, ChannelId, Lane, Moment, Operator, Size, Worker};

use crate::lock;
use crate::outline::Role;

/// What one strand is doing.
#[derive(Clone, Copy)]
pub(crate) enum Doing {
    /// Being polled, in the node's own code.
    Working,
    /// Being polled, and inside the poll of the input on this channel.
    Pulling(ChannelId),
    /// Ready to be polled.
    Runnable,
    /// Pending because the input on this channel is.
    Starved(ChannelId),
    /// A stream whose reader, on this channel, has not asked for the next batch.
    Unasked(ChannelId),
    /// A task that has taken a batch, and is pending before it asks for another.
    Holding,
    /// Pending for a reason that only the node's [`Role`] can tell.
    Waiting,
}

/// How a worker ends. The worst of its strands' outcomes holds.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Outcome {
    #[default]
    Completed,
    Killed,
    Failed,
}

/// Tells a strand from the other live ones.
pub(crate) type StrandId = usize;

pub(crate) struct Partition {
    operator: Operator,
    index: u32,
    role: Role,
    /// The lane of the task that this partition is the topmost node of, if it is. It lasts as long as
    /// the execution, so that no unrelated task takes over its number.
    pub(crate) lane: OnceLock<Lane>,
    /// No code of the host runs while this is locked.
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// It lives while the partition has a strand.
    worker: Option<Worker>,
    outcome: Outcome,
    has_lane: bool,
    tally: Tally,
    /// Since when more than one strand has been working.
    crowded_since: Option<Moment>,
}

#[derive(Default)]
struct Tally {
    strands: usize,
    polled: usize,
    working: usize,
    runnable: usize,
    holding: usize,
    /// The longest wait comes first, and is the one that the worker names.
    starved: Vec<(StrandId, ChannelId)>,
    unasked: Vec<(StrandId, ChannelId)>,
    /// The channel of the partition's stream, once that has ended.
    former_output: Option<ChannelId>,
}

impl Tally {
    fn add(&mut self, strand: StrandId, doing: Doing) {
        self.strands += 1;
        self.polled += usize::from(matches!(doing, Doing::Working | Doing::Pulling(_)));
        match doing {
            Doing::Working => self.working += 1,
            Doing::Runnable => self.runnable += 1,
            Doing::Holding => self.holding += 1,
            Doing::Pulling(channel) | Doing::Starved(channel) => {
                self.starved.push((strand, channel))
            }
            Doing::Unasked(channel) => self.unasked.push((strand, channel)),
            Doing::Waiting => {}
        }
    }

    fn remove(&mut self, strand: StrandId, doing: Doing) {
        self.strands -= 1;
        self.polled -= usize::from(matches!(doing, Doing::Working | Doing::Pulling(_)));
        match doing {
            Doing::Working => self.working -= 1,
            Doing::Runnable => self.runnable -= 1,
            Doing::Holding => self.holding -= 1,
            Doing::Pulling(_) | Doing::Starved(_) => {
                self.starved.retain(|&(other, _)| other != strand)
            }
            Doing::Unasked(_) => self.unasked.retain(|&(other, _)| other != strand),
            Doing::Waiting => {}
        }
    }

    fn activity(&self, role: Role) -> Activity<'static> {
        if self.working > 0 {
            Activity::DATA
        } else if self.runnable > 0 {
            Activity::RUNNABLE
        } else if let Some(&(_, channel)) = self.unasked.first() {
            Activity::blocked_on(channel)
        } else if let Some(&(_, channel)) = self.starved.first() {
            Activity::starved_on(channel)
        } else if self.holding > 0 && role == Role::Repartition {
            // Its gate closes only when every output has a batch. While this one still waits for a
            // batch the gate is open, and the task has merely yielded its thread.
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

    /// A strand goes from one thing to another. It does nothing before its start and after its end.
    pub(crate) fn change(&self, strand: StrandId, from: Option<Doing>, to: Option<Doing>) {
        let state = &mut *lock(&self.state);
        let worker = state
            .worker
            .get_or_insert_with(|| self.operator.worker_at(self.index));
        let (tally, now) = (&mut state.tally, worker.now());
        if let Some(since) = state.crowded_since {
            // The worker is busy once, however many strands work. The others' time is still the node's.
            self.operator
                .add_helper_time(now.since(since).saturating_mul(tally.working as u32 - 1));
        }
        let was_polled = tally.polled > 0;
        if let Some(from) = from {
            tally.remove(strand, from);
        }
        if let Some(to) = to {
            tally.add(strand, to);
        }
        state.crowded_since = (tally.working > 1).then_some(now);
        match (was_polled, tally.polled > 0) {
            (false, true) => worker.begin_step_at(now),
            (true, false) => worker.end_step_at(tally.activity(self.role), now),
            _ => worker.set_at(tally.activity(self.role), now),
        }
        if tally.strands == 0 {
            state.end_worker();
        }
    }

    /// Says how a strand is about to end, and on which channel it sent if it is the stream.
    pub(crate) fn note_end(&self, outcome: Outcome, output: Option<ChannelId>) {
        let mut state = lock(&self.state);
        state.outcome = state.outcome.max(outcome);
        state.tally.former_output = output.or(state.tally.former_output);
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
            // Left to be dropped it would have failed, though it may only be in the panic's way.
            self.outcome = self.outcome.max(Outcome::Killed);
        }
        (self.has_lane, self.tally.former_output) = (false, None);
        match (self.worker.take(), std::mem::take(&mut self.outcome)) {
            (Some(worker), Outcome::Failed) => worker.fail(),
            (Some(worker), Outcome::Killed) => worker.kill(),
            _completed => {}
        }
    }
}
