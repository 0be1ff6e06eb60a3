//! The figures that the analysis needs and the status does not carry. The fold makes them beside
//! each status.
//!
//! "The window" is the time that the status covers: the last second or so, or in a report the whole run.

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
    /// For how long shared threads waited for input in the window, summed over the threads. `None`
    /// if the engine does not count that.
    pub(crate) input_wait_seconds: Option<f64>,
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
    /// Whether its workers are tasks that come and go all the time.
    pub(crate) has_short_tasks: bool,
    /// Whether a process that runs some of its workers has stopped reporting.
    pub(crate) is_silent: bool,
    /// Whether a channel leads to it whose receiving end no process has reported.
    pub(crate) has_unseen_receivers: bool,
    /// Its load, counting busy time only.
    pub(crate) busy: Loads,
    /// Its load, counting both busy and awaiting time.
    pub(crate) busy_or_awaiting: Loads,
}

/// The share of their time that an operator's workers spent on some activities.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Loads {
    /// Over all workers, in the window.
    pub(crate) window: f64,
    /// Over all workers, in the later half of the window. `None` if no sample divides the window.
    pub(crate) later_half: Option<f64>,
    /// Worker by worker, in the window. Live, a worker that has just started is measured against
    /// its own lifetime. In a report, a worker that was done early is measured against the whole run.
    pub(crate) workers: Spread,
    /// Worker by worker, since the run began.
    pub(crate) workers_so_far: Spread,
}

/// The highest and the mean of several workers' shares.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Spread {
    pub(crate) peak: f64,
    pub(crate) mean: f64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct LinkMeasures {
    /// The starved share of the receivers that senders waited for, weighted by the senders' waits.
    pub(crate) receivers_starved: f32,
    /// A lower bound on the share of time in which a sender was blocked on a channel while the
    /// receiver was starved on the same channel.
    pub(crate) both_waited: f32,
    /// The lowest of four shares: blocked and starved, in each half of the window. It is high only
    /// if both ends waited throughout. `None` if no sample divides the window.
    pub(crate) least_wait_by_halves: Option<f64>,
    /// Whether the backlog grew in each half of the window. `None` if no sample divides the window.
    pub(crate) grew_in_both_halves: Option<bool>,
    /// Whether credit takes time to come back, by acknowledgements or from another process.
    pub(crate) has_delay: bool,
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
