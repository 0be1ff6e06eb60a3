//! A pollable is one stream or one spawned task of a node. This module times its polls.
//!
//! Polls nest: a node pulls a batch by polling its input. Each thread remembers its innermost poll, so
//! time is charged to the pollable that really made the call. That matters for a join, any partition of
//! which may poll the shared build side.

use std::cell::RefCell;
use std::sync::{Arc, Mutex, OnceLock};
use std::task::{Context, Wake, Waker};

use flowgauge::{ChannelId, Lane};

use crate::execution::{End, Execution};
use crate::graph::Role;
use crate::lock;
use crate::partition::{Partition, PollState};

pub(crate) struct Pollable {
    execution: Arc<Execution>,
    node: usize,
    is_task: bool,
    /// The lane on which a stream is polled, or that of the first input that a task polled.
    lane: OnceLock<Lane>,
    /// Lock order: this before a partition's state. Never lock two pollables at once.
    state: Mutex<State>,
}

struct State {
    partition: usize,
    /// `None` once it has ended.
    poll_state: Option<PollState>,
    /// Whether a wake has come during the present poll.
    woken: bool,
}

impl Pollable {
    pub(crate) fn stream(execution: &Arc<Execution>, node: usize, partition: usize) -> Arc<Self> {
        Self::start(execution, node, partition, false)
    }

    /// Starts a task that this pollable spawns.
    pub(crate) fn spawn(&self) -> Arc<Self> {
        Self::start(&self.execution, self.node, self.partition_index(), true)
    }

    fn start(
        execution: &Arc<Execution>,
        node: usize,
        partition: usize,
        is_task: bool,
    ) -> Arc<Self> {
        let poll_state = Some(PollState::Runnable);
        let pollable = Arc::new(Self {
            execution: Arc::clone(execution),
            node,
            is_task,
            lane: OnceLock::new(),
            state: Mutex::new(State {
                partition,
                poll_state,
                woken: false,
            }),
        });
        execution
            .partition(node, partition)
            .change(pollable.id(), None, poll_state);
        pollable
    }

    pub(crate) fn execution(&self) -> &Arc<Execution> {
        &self.execution
    }

    pub(crate) fn node(&self) -> usize {
        self.node
    }

    pub(crate) fn partition_index(&self) -> usize {
        lock(&self.state).partition
    }

    fn id(&self) -> usize {
        std::ptr::from_ref(self).addr()
    }

    fn role(&self) -> Role {
        self.execution.node(self.node).role
    }

    fn partition(&self, state: &State) -> &Partition {
        self.execution.partition(self.node, state.partition)
    }

    fn change(&self, state: &mut State, to: Option<PollState>) {
        if let Some(from) = state.poll_state {
            state.poll_state = to;
            self.partition(state).change(self.id(), Some(from), to);
        }
    }

    pub(crate) fn set(&self, poll_state: PollState) {
        self.change(&mut lock(&self.state), Some(poll_state));
    }

    /// Begins a wait that a wake ends, unless the wake has come already.
    pub(crate) fn set_pending(&self, wait: PollState) {
        let state = &mut lock(&self.state);
        let poll_state = if state.woken {
            PollState::Runnable
        } else {
            wait
        };
        self.change(state, Some(poll_state));
    }

    fn wake(&self) {
        let state = &mut lock(&self.state);
        match state.poll_state {
            Some(PollState::Working | PollState::PollingInput(_)) => state.woken = true,
            Some(PollState::Starved(_) | PollState::Sending | PollState::Waiting) => {
                self.change(state, Some(PollState::Runnable))
            }
            Some(PollState::Runnable | PollState::Blocked(_)) | None => {}
        }
    }

    /// Ends the pollable. Returns false if it had ended already. `output` is a stream's channel.
    pub(crate) fn end(&self, end: End<'_>, output: Option<ChannelId>) -> bool {
        let state = &mut lock(&self.state);
        if state.poll_state.is_none() {
            return false;
        }
        self.partition(state)
            .note_end(self.execution.record_end(self.node, end), output);
        self.change(state, None);
        true
    }

    /// Finds a stream's lane at its first poll. A stream that is polled by another stream shares that
    /// stream's lane.
    fn find_lane(&self, reader: Option<&Self>) {
        let index = self.partition_index();
        let partition = self.execution.partition(self.node, index);
        let fused = reader
            .filter(|reader| !reader.is_task)
            .and_then(|reader| reader.lane.get());
        let lane = fused.unwrap_or_else(|| self.execution.lane(self.node, index));
        self.lane.get_or_init(|| lane.clone());
        // A repartition does its work in the tasks that poll its inputs, so it is on their lanes.
        if self.role() != Role::Repartition {
            partition.join(lane);
        }
        if let Some(task) =
            reader.filter(|reader| reader.is_task && reader.role() == Role::Repartition)
            && task.lane.set(lane.clone()).is_ok()
        {
            task.move_to(index).join(lane);
        }
    }

    /// Moves a repartition's task to the partition with the index of the task's input. All such tasks
    /// start out in whichever partition was polled first, since that one spawns them.
    fn move_to(&self, index: usize) -> &Partition {
        let state = &mut lock(&self.state);
        let (from, to) = (
            self.partition(state),
            self.execution.partition(self.node, index),
        );
        if state.poll_state.is_some() && !std::ptr::eq(from, to) {
            to.change(self.id(), None, state.poll_state);
            from.change(self.id(), state.poll_state, None);
            state.partition = index;
        }
        to
    }
}

/// What the inputs returned that were polled during one call.
#[derive(Clone, Copy, Default)]
pub(crate) struct InputPolls {
    /// The last input that was pending.
    pub(crate) pending: Option<ChannelId>,
    /// Whether an input gave up its thread, though it could have gone on.
    pub(crate) yielded: bool,
    pub(crate) ready: bool,
}

struct Frame {
    pollable: Arc<Pollable>,
    input_polls: InputPolls,
}

thread_local! {
    static INNERMOST: RefCell<Option<Frame>> = const { RefCell::new(None) };
}

/// `None` while the thread is being torn down.
fn with_innermost<T>(use_it: impl FnOnce(&mut Option<Frame>) -> Option<T>) -> Option<T> {
    INNERMOST
        .try_with(|frame| use_it(&mut frame.borrow_mut()))
        .ok()?
}

/// The pollable whose code is running on this thread.
pub(crate) fn current() -> Option<Arc<Pollable>> {
    with_innermost(|frame| Some(Arc::clone(&frame.as_ref()?.pollable)))
}

/// One call into a pollable's code. Set the pollable's next state before dropping this.
pub(crate) struct Call {
    outer: Option<Frame>,
    /// Whether the outer frame is of the same execution, and waits for this call.
    has_reader: bool,
}

impl Call {
    /// `output` is a stream's channel to its reader.
    pub(crate) fn begin(pollable: &Arc<Pollable>, output: Option<ChannelId>) -> Self {
        let inner = Frame {
            pollable: Arc::clone(pollable),
            input_polls: InputPolls::default(),
        };
        let outer = with_innermost(|frame| frame.replace(inner));
        // A node that runs another query inside its poll is busy, as far as its own run can tell.
        let reader = outer
            .as_ref()
            .filter(|outer| Arc::ptr_eq(&outer.pollable.execution, &pollable.execution));
        let has_reader = reader
            .zip(output)
            .inspect(|(reader, output)| reader.pollable.set(PollState::PollingInput(*output)))
            .is_some();
        let state = &mut lock(&pollable.state);
        state.woken = false;
        pollable.change(state, Some(PollState::Working));
        Self { outer, has_reader }
    }

    /// Says that the call is a poll of `stream`.
    pub(crate) fn polls(&self, stream: &Pollable) {
        if stream.lane.get().is_none() {
            let reader = self.outer.as_ref().filter(|_| self.has_reader);
            stream.find_lane(reader.map(|reader| reader.pollable.as_ref()));
        }
    }

    /// What the pollable's inputs have returned so far in this call.
    pub(crate) fn input_polls(&self) -> InputPolls {
        with_innermost(|frame| Some(frame.as_ref()?.input_polls)).unwrap_or_default()
    }

    /// Adds this call's result to its reader's [`InputPolls`].
    pub(crate) fn tell_reader(&mut self, add: impl FnOnce(&mut InputPolls)) {
        if let Some(reader) = self.outer.as_mut().filter(|_| self.has_reader) {
            add(&mut reader.input_polls);
        }
    }
}

impl Drop for Call {
    fn drop(&mut self) {
        if let Some(reader) = self.outer.as_ref().filter(|_| self.has_reader) {
            reader.pollable.set(PollState::Working);
        }
        with_innermost(|frame| std::mem::replace(frame, self.outer.take()));
    }
}

/// A waker that marks a pollable as woken, and then wakes the real waker.
struct Relay {
    pollable: Arc<Pollable>,
    next: Waker,
}

impl Wake for Relay {
    fn wake(self: Arc<Self>) {
        self.wake_by_ref();
    }

    fn wake_by_ref(self: &Arc<Self>) {
        self.pollable.wake();
        self.next.wake_by_ref();
    }
}

/// A pollable's [`Relay`], which is reused for as long as the real waker stays the same.
#[derive(Default)]
pub(crate) struct RelayWaker(Option<(Arc<Relay>, Waker)>);

impl RelayWaker {
    pub(crate) fn context(
        &mut self,
        pollable: &Arc<Pollable>,
        outside: &Context<'_>,
    ) -> Context<'_> {
        self.0
            .take_if(|(relay, _)| !relay.next.will_wake(outside.waker()));
        let (_, waker) = self.0.get_or_insert_with(|| {
            let relay = Arc::new(Relay {
                pollable: Arc::clone(pollable),
                next: outside.waker().clone(),
            });
            (Arc::clone(&relay), relay.into())
        });
        Context::from_waker(waker)
    }
}
