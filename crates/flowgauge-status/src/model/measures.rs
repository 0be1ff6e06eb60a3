//! What is so at the moment of a sample, beyond the status's figures. The checks for being stuck need
//! it, and the model behind verdicts and forecasts does not.

use super::{ByLink, ByOperator, OperatorId};

#[derive(Debug)]
pub(crate) struct Measures {
    /// The time of the sample, in nanoseconds since the run began.
    pub(crate) now: u64,
    /// The time of the sample before this one.
    pub(crate) previous: u64,
    /// When a collector's totals last jumped, because a process joined or came back. At most `now`.
    pub(crate) jumped_at: u64,
    pub(crate) window_nanos: f64,
    /// Whether this is for a report, whose window is the whole run.
    pub(crate) whole_run: bool,
    pub(crate) holds: Vec<Hold>,
    pub(crate) operators: ByOperator<OperatorMeasures>,
    pub(crate) links: ByLink<LinkMeasures>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct OperatorMeasures {
    /// For how long the operator has not moved.
    pub(crate) quiet_nanos: u64,
    /// The longest of its workers' open waits for room.
    pub(crate) blocked_nanos: u64,
    /// The longest of its workers' open waits for input.
    pub(crate) starved_nanos: u64,
    /// The longest of its workers' open waits for a reply.
    pub(crate) reply_nanos: u64,
    /// Whether a process that runs some of its workers has stopped reporting.
    pub(crate) is_silent: bool,
    /// Whether a channel leads to it whose receiving end no process has reported.
    pub(crate) has_unseen_receivers: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct LinkMeasures {
    /// Whether a sender is waiting for room now.
    pub(crate) has_blocked_sender: bool,
    /// Whether anything waits at the receivers now.
    pub(crate) has_queued: bool,
    /// Whether anything is sent and not yet acknowledged now.
    pub(crate) has_in_flight: bool,
    /// Whether senders keep anything back for lack of room now.
    pub(crate) has_stashed: bool,
}

/// The engine's own statement that something, such as a frontier or a lock, holds the run up.
#[derive(Clone, Debug)]
pub(crate) struct Hold {
    /// The operator that causes the hold, if the engine names one that exists.
    pub(crate) cause: Option<OperatorId>,
    /// The operators that only wait for the cause.
    pub(crate) victims: Vec<OperatorId>,
    pub(crate) text: String,
    pub(crate) age_nanos: u64,
    /// Whether work is waiting for the hold to end.
    pub(crate) stuck: bool,
}
