//! A stream or a spawned task of one node, and the timing of its polls.
//!
//! Polls nest: a node pulls a batch by polling its input. Each thread keeps its innermost poll as a
//! frame, so time goes to whichever strand really made the call. That matters for a join, any
//! partition of which may poll the shared build side.

use std::cell::RefCell;
use std::sync::{Arc, Mutex, OnceLock};
use std::task::{Context, Wake, Waker};

use flowgauge::{ChannelId, Lane};

use crate::execution::{End, Execution};
use crate::lock;
use crate::outline::Role;
use crate::partition::{Doing, Partition};

pub(crate) struct Strand {
    execution: Arc<Execution>,
    node: usize,
    is_task: bool,
    /// The lane on which a stream is polled, or that of the first input that a task polled.
    lane: OnceLock<Lane>,
    /// It is locked before a partition, and never together with another strand.
    state: Mutex<State>,
}

struct State {
    partition: usize,
    /// `None` once it has ended.
    doing: Option<Doing>,
    /// Whether it was woken during the present poll.
    woken: bool,
}

impl Strand {
    pub(crate) fn stream(execution: &Arc<Execution>, node: usize, partition: usize) -> Arc<Self> {
        Self::start(execution, node, partition, false)
    }

    /// A task that this strand spawns.
    pub(crate) fn spawn(&self) -> Arc<Self> {
        Self::start(&self.execution, self.node, self.partition_index(), true)
    }

    fn start(
        execution: &Arc<Execution>,
        node: usize,
        partition: usize,
        is_task: bool,
    ) -> Arc<Self> {
        let doing = Some(Doing::Runnable);
        let strand = Arc::new(Self {
            execution: Arc::clone(execution),
            node,
            is_task,
            lane: OnceLock::new(),
            state: Mutex::new(State {
                partition,
                doing,
                woken: false,
            }),
        });
        execution
            .partition(node, partition)
            .change(strand.id(), None, doing);
        strand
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

    fn change(&self, state: &mut State, to: Option<Doing>) {
        if let Some(from) = state.doing {
            state.doing = to;
            self.partition(state).change(self.id(), Some(from), to);
        }
    }

    pub(crate) fn set(&self, doing: Doing) {
        self.change(&mut lock(&self.state), Some(doing));
    }

    /// Begins a wait that a wake ends, unless the wake has come already.
    pub(crate) fn pend(&self, wait: Doing) {
        let state = &mut lock(&self.state);
        let doing = if state.woken { Doing::Runnable } else { wait };
        self.change(state, Some(doing));
    }

    fn wake(&self) {
        let state = &mut lock(&self.state);
        match state.doing {
            Some(Doing::Working | Doing::Pulling(_)) => state.woken = true,
            Some(Doing::Starved(_) | Doing::Holding | Doing::Waiting) => {
                self.change(state, Some(Doing::Runnable))
            }
            Some(Doing::Runnable | Doing::Unasked(_)) | None => {}
        }
    }

    /// Ends it, and says whether this was its first end. `output` is a stream's channel.
    pub(crate) fn end(&self, end: End<'_>, output: Option<ChannelId>) -> bool {
        let state = &mut lock(&self.state);
        if state.doing.is_none() {
            return false;
        }
        self.partition(state)
            .note_end(self.execution.judge(self.node, end), output);
        self.change(state, None);
        true
    }

    /// Finds a stream's lane at its first poll. A stream that another polls is fused with it.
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

    /// Whichever partition of a repartition is polled first spawns the tasks of all. This gives each
    /// to the partition with the number of its input.
    fn move_to(&self, index: usize) -> &Partition {
        let state = &mut lock(&self.state);
        let (from, to) = (
            self.partition(state),
            self.execution.partition(self.node, index),
        );
        if state.doing.is_some() && !std::ptr::eq(from, to) {
            to.change(self.id(), None, state.doing);
            from.change(self.id(), state.doing, None);
            state.partition = index;
        }
        to
    }
}

/// What the inputs that were polled in one call answered.
#[derive(Clone, Copy, Default)]
pub(crate) struct Answers {
    /// The last input that was pending.
    pub(crate) pending: Option<ChannelId>,
    /// Whether an input gave up its thread, though it could have gone on.
    pub(crate) yielded: bool,
    pub(crate) ready: bool,
}

struct Frame {
    strand: Arc<Strand>,
    answers: Answers,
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

/// The strand whose code runs on this thread.
pub(crate) fn current() -> Option<Arc<Strand>> {
    with_innermost(|frame| Some(Arc::clone(&frame.as_ref()?.strand)))
}

/// One call into a strand's code. Before it is dropped, the strand must be told what it does next.
pub(crate) struct Call {
    outer: Option<Frame>,
    /// Whether the outer frame is of the same execution, and waits for this call.
    has_reader: bool,
}

impl Call {
    /// `output` is the channel on which a stream answers.
    pub(crate) fn begin(strand: &Arc<Strand>, output: Option<ChannelId>) -> Self {
        let inner = Frame {
            strand: Arc::clone(strand),
            answers: Answers::default(),
        };
        let outer = with_innermost(|frame| frame.replace(inner));
        // A node that runs another query inside its poll is busy, as far as its own run can tell.
        let reader = outer
            .as_ref()
            .filter(|outer| Arc::ptr_eq(&outer.strand.execution, &strand.execution));
        let has_reader = reader
            .zip(output)
            .inspect(|(reader, output)| reader.strand.set(Doing::Pulling(*output)))
            .is_some();
        let state = &mut lock(&strand.state);
        state.woken = false;
        strand.change(state, Some(Doing::Working));
        Self { outer, has_reader }
    }

    /// Says that the call is a poll of `stream`.
    pub(crate) fn polls(&self, stream: &Strand) {
        if stream.lane.get().is_none() {
            let reader = self.outer.as_ref().filter(|_| self.has_reader);
            stream.find_lane(reader.map(|reader| reader.strand.as_ref()));
        }
    }

    /// What the strand's inputs have answered in this call.
    pub(crate) fn answers(&self) -> Answers {
        with_innermost(|frame| Some(frame.as_ref()?.answers)).unwrap_or_default()
    }

    /// Adds this call's answer to those that its reader has had.
    pub(crate) fn answer(&mut self, add: impl FnOnce(&mut Answers)) {
        if let Some(reader) = self.outer.as_mut().filter(|_| self.has_reader) {
            add(&mut reader.answers);
        }
    }
}

impl Drop for Call {
    fn drop(&mut self) {
        if let Some(reader) = self.outer.as_ref().filter(|_| self.has_reader) {
            reader.strand.set(Doing::Working);
        }
        with_innermost(|frame| std::mem::replace(frame, self.outer.take()));
    }
}

/// Tells a strand of its wake, and passes the wake on.
struct Relay {
    strand: Arc<Strand>,
    next: Waker,
}

impl Wake for Relay {
    fn wake(self: Arc<Self>) {
        self.wake_by_ref();
    }

    fn wake_by_ref(self: &Arc<Self>) {
        self.strand.wake();
        self.next.wake_by_ref();
    }
}

/// A strand's waker. It stays the same for as long as the waker from outside does.
#[derive(Default)]
pub(crate) struct Relayed(Option<(Arc<Relay>, Waker)>);

impl Relayed {
    pub(crate) fn context(&mut self, strand: &Arc<Strand>, outside: &Context<'_>) -> Context<'_> {
        self.0
            .take_if(|(relay, _)| !relay.next.will_wake(outside.waker()));
        let (_, waker) = self.0.get_or_insert_with(|| {
            let relay = Arc::new(Relay {
                strand: Arc::clone(strand),
                next: outside.waker().clone(),
            });
            (Arc::clone(&relay), relay.into())
        });
        Context::from_waker(waker)
    }
}
