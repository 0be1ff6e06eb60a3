//! Single workers and channels, which a status gives only on request.

use super::{GaugeStatus, LinkRef, State, figures::figures, string_enum::string_enum};

figures! {
    /// One worker.
    pub struct WorkerStatus as WorkerStatistics {
        /// Its number within its operator.
        pub index: u32,
        /// Where it is in its life.
        pub state: State,
        /// What it is doing now, if it lives.
        pub activity: Option<Activity>,
        /// For how long it has been doing that.
        pub activity_seconds: Option<f64>,
        /// The link that it waits on now, if the wait names one.
        pub waits_on: Option<LinkRef>,
        /// The share of its time spent working. This and the next five sum to 1.
        pub busy: Option<f64>,
        /// The share spent waiting for input.
        pub starved: Option<f64>,
        /// The share spent waiting for credit or room.
        pub blocked: Option<f64>,
        /// The share spent waiting on something that has no probe, such as a database.
        pub awaiting: Option<f64>,
        /// The share spent ready and waiting for a thread.
        pub runnable: Option<f64>,
        /// The share spent paused by the user.
        pub paused: Option<f64>,
        /// Its data and control time.
        pub busy_seconds: f64,
        /// Records taken, if it counts them on its ports.
        pub records_in: Option<u64>,
        /// Records sent, if it counts them on its ports.
        pub records_out: Option<u64>,
        /// The processor time of its own thread.
        pub cpu_seconds: Option<f64>,
        /// For how long it has not reported, if that is half a second or more.
        pub silent_seconds: Option<f64>,
        /// Its parts of the figures that the engine defines.
        pub gauges: Vec<GaugeStatus>,
        /// Whether its probe could not be read this time, so that the figures are older.
        pub stale: bool,
    }
}

string_enum! {
    /// What a worker is doing.
    pub enum Activity {
        /// Working.
        #[default]
        Busy = "busy",
        /// Waiting for input.
        Starved = "starved",
        /// Waiting for credit or room.
        Blocked = "blocked",
        /// Waiting on something that has no probe.
        Awaiting = "awaiting",
        /// Ready, and waiting for a thread.
        Runnable = "runnable",
        /// Paused by the user.
        Paused = "paused",
    }
}

figures! {
    /// One channel. Credit is counted in its link's unit.
    #[derive(Copy)]
    pub struct ChannelStatus as ChannelFlow {
        /// The number of the sending worker, unless any may send.
        pub source_worker: Option<u32>,
        /// The number of the receiving worker, unless any may receive.
        pub target_worker: Option<u32>,
        /// The share of the window in which it was waited on for credit or room.
        pub blocked: Option<f64>,
        /// The share of the window in which it was waited on, by name, for input.
        pub starved: Option<f64>,
        /// Whether `blocked` is over 0.1, or the engine flagged it.
        pub overloaded: bool,
        /// Credit in use over the maximum: now, or in a report the mean.
        pub utilization: Option<f64>,
        /// The most credit that can be in use.
        pub maximum: Option<u64>,
        /// Credit that is sent and not yet acknowledged, now.
        pub in_flight: Option<u64>,
        /// Credit that waits at the receiver, now.
        pub queued: Option<u64>,
        /// Credit that the sender keeps back for lack of room, now.
        pub stashed: Option<u64>,
        /// Messages sent.
        pub messages: Option<u64>,
        /// Whether both of its ends have closed.
        pub retired: bool,
        /// Whether its probe could not be read this time, so that the figures are older.
        pub stale: bool,
    }
}
