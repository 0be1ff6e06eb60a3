//! Links and the pressure on them.

use std::fmt;

pub use flowgauge_proto::Unit;

use super::{Latency, Name, figures::figures};

/// The share of time above which waiting makes a link or a channel overloaded.
pub(crate) const OVERLOADED: f64 = 0.1;

figures! {
    /// All channels from one operator to one input port of another. Credit is counted in `unit`.
    pub struct LinkStatus as LinkFlow {
        /// The id of the sending operator.
        pub source: Name,
        /// The id of the receiving operator.
        pub target: Name,
        /// The input port of the target.
        pub port: u32,
        /// Whether only the calls that send and receive are observed. Its capacity is then unknown.
        pub wrapped: bool,
        /// Whether it was found from which operator wakes which. It has waits, and no depth or counts.
        pub inferred: bool,
        /// Whether it is inferred, and the way of the data is unknown. The source waits for the target.
        pub undirected: bool,
        /// The share of time that senders waited on this link, the mean over senders.
        pub blocked: Option<f64>,
        /// The share of time that receivers waited for input that this link could have brought.
        pub starved: Option<f64>,
        /// The starved share of those receivers that senders waited for, weighted by the senders'
        /// waits.
        pub receiver_starved: Option<f64>,
        /// A lower bound on the share of time in which a sender was blocked on a channel while the
        /// receiver was starved on the same channel.
        pub both_waited: Option<f64>,
        /// Whether `blocked` or the share of sends that were refused is over 0.1, or the engine says
        /// that a channel is overloaded.
        pub overloaded: bool,
        /// One score from 0 to 1 to draw it by: the largest of `blocked`, the share of sends that were
        /// refused, and the share of time in which the engine flagged a channel.
        pub pressure: Option<f64>,
        /// Credit in use (in flight and queued) over the maximum: now, or in a report the mean.
        pub utilization: Option<f64>,
        /// The same for the fullest channel.
        pub peak_utilization: Option<f64>,
        /// Its open channels. When none is open, the most that it had at once.
        pub channels: u32,
        /// Channels that were waited on for over 0.1 of the window, or that the engine flagged.
        pub channels_overloaded: u32,
        /// What credit is counted in. If its channels differ, this and the credit are `None`.
        #[serde(with = "unit_spelling")]
        pub unit: Option<Unit>,
        /// Whether it has no maximum.
        pub unbounded: bool,
        /// Whether credit takes time to come back, by acknowledgements or from another process.
        pub has_delay: bool,
        /// The most credit that can be in use.
        pub maximum: Option<u64>,
        /// Credit that is sent and not yet acknowledged, now.
        pub in_flight: Option<u64>,
        /// Credit that waits at the receivers, now: the backlog.
        pub queued: Option<u64>,
        /// Credit that can still be used, now.
        pub available: Option<u64>,
        /// Credit that senders keep back for lack of room, now.
        pub stashed: Option<u64>,
        /// Credit that was sent and never taken, because the receiver went away.
        pub discarded: Option<u64>,
        /// Sends that failed because the channel was full: a `try_send`, or a send that timed out.
        /// Each retry counts again.
        pub refused: Option<u64>,
        /// The refused messages that their sender gave up on.
        pub dropped: Option<u64>,
        /// Messages sent.
        pub messages: Option<u64>,
        /// Records sent.
        pub records: Option<u64>,
        /// Bytes sent.
        pub bytes: Option<u64>,
        /// Messages sent per second.
        pub messages_per_second: Option<f64>,
        /// Records sent per second.
        pub records_per_second: Option<f64>,
        /// Bytes sent per second.
        pub bytes_per_second: Option<f64>,
        /// Sends refused per second.
        pub refused_per_second: Option<f64>,
        /// Messages dropped per second.
        pub dropped_per_second: Option<f64>,
        /// By how much credit per second the backlog grew. Negative if it shrank.
        pub backlog_growth_per_second: Option<f64>,
        /// By how much credit per second the backlog keeps growing. 0 if it only wanders, took one
        /// burst, or is emptied from time to time.
        pub backlog_trend_per_second: Option<f64>,
        /// How many waits for credit or room there were, open ones included.
        pub blocked_wait_count: Option<u64>,
        /// The longest of those waits, an open one included.
        pub longest_blocked_seconds: Option<f64>,
        /// From the moment a message is in the queue until it is taken. One that still waits counts.
        pub queue_wait: Option<Box<Latency>>,
    }
}

impl LinkStatus {
    /// The link's name.
    pub fn to_ref(&self) -> LinkRef {
        LinkRef::new(self.source.clone(), self.target.clone(), self.port)
    }
}

figures! {
    /// The name of a link. It displays as `source → target`, with the port unless that is 0.
    #[derive(Eq, Hash, PartialOrd, Ord)]
    pub struct LinkRef as LinkRef {
        /// The id of the sending operator.
        pub source: Name,
        /// The id of the receiving operator.
        pub target: Name,
        /// The input port of the target.
        pub port: u32,
    }
}

impl LinkRef {
    /// The link from `source` to a port of `target`.
    pub fn new(source: impl Into<Name>, target: impl Into<Name>, port: u32) -> Self {
        Self {
            source: source.into(),
            target: target.into(),
            port,
        }
    }
}

impl fmt::Display for LinkRef {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} → {}", self.source, self.target)?;
        match self.port {
            0 => Ok(()),
            port => write!(formatter, " (port {port})"),
        }
    }
}

/// Writes and reads a link's unit by its spelling, such as `"bytes"`.
mod unit_spelling {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::Unit;

    pub(super) fn serialize<S: Serializer>(unit: &Option<Unit>, to: S) -> Result<S::Ok, S::Error> {
        unit.map(Unit::as_str).serialize(to)
    }

    /// A spelling of a later version reads as `Unspecified`.
    pub(super) fn deserialize<'de, D: Deserializer<'de>>(
        from: D,
    ) -> Result<Option<Unit>, D::Error> {
        let find = |text: String| Unit::all().find(|unit| unit.as_str() == text);
        Ok(Option::deserialize(from)?.map(|text| find(text).unwrap_or_default()))
    }
}
