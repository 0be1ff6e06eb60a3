//! What single workers and channels are waiting for at the moment of a sample.

use super::{Activity, LinkId, OperatorId};

/// The current waits of a live run. A run can have a million channels, and only a run that seems
/// stuck needs them looked at, so each value is made when it is asked for.
pub(crate) trait CurrentWaits {
    /// The live workers of an operator.
    fn workers(&self, operator: OperatorId) -> impl Iterator<Item = WorkerWait>;

    /// The worker with this number within its operator.
    fn worker(&self, operator: OperatorId, index: u32) -> Option<WorkerWait>;

    /// The channels of a link.
    fn channels(&self, link: LinkId) -> impl Iterator<Item = ChannelWait>;

    /// The channel that a [`WaitsOn::Channel`] names, and its link. `None` for a control channel.
    fn channel(&self, key: u32) -> Option<(LinkId, ChannelWait)>;
}

/// What one worker is doing.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WorkerWait {
    /// Unique among the workers of the run.
    pub(crate) key: u32,
    pub(crate) activity: Option<Activity>,
    /// For how long the activity has gone on.
    pub(crate) nanos: u64,
    pub(crate) waits_on: WaitsOn,
    /// The link of the channel or port that the worker waits on.
    pub(crate) link: Option<LinkId>,
    /// Whether the worker could not be read in this sample, so that these values are older.
    pub(crate) stale: bool,
}

/// What a blocked or starved worker waits on, or on which channel an awaiting worker sent its request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WaitsOn {
    /// One channel, by its key for [`CurrentWaits::channel`].
    Channel(u32),
    /// One input port.
    Port(u32),
    /// Any of its inputs.
    AnyInput,
    /// The world outside the workflow.
    Outside,
    /// The worker does not say, or does not wait.
    Unnamed,
}

/// The state of one channel. Amounts are in its link's unit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ChannelWait {
    pub(crate) sender: ChannelEnd,
    pub(crate) receiver: ChannelEnd,
    pub(crate) maximum: u64,
    pub(crate) queued: u64,
    pub(crate) in_flight: u64,
    pub(crate) stashed: u64,
    /// Whether the amounts are out of date, or unknown to a collector.
    pub(crate) is_uncertain: bool,
    /// Whether it stands for channels that the user keeps. There may be many, so that one is full while
    /// another is empty.
    pub(crate) is_wrapped: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ChannelEnd {
    /// The number of the worker at this end, unless any worker of the operator may use it.
    pub(crate) worker: Option<u32>,
    /// Whether a worker is blocked (at the sending end) or starved (at the receiving end) here.
    pub(crate) is_waiting: bool,
    pub(crate) is_closed: bool,
    /// Whether this end is in a process that is not observed.
    pub(crate) is_remote: bool,
}
