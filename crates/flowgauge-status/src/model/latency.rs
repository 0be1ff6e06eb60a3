//! How long records take, and where.

use super::{LinkRef, Name, figures::figures, string_enum::string_enum};

figures! {
    /// How long something took: over the last 10 s or so, or in a report over the whole run.
    ///
    /// A percentile is `None` if too few were timed: the median needs 5, the 90th percentile 10, and the
    /// 99th 100.
    #[derive(Copy)]
    pub struct Latency as Latency {
        /// How many were timed. On a fast link, that is a sample of the messages.
        pub count: u64,
        /// The mean.
        pub mean_seconds: Option<f64>,
        /// The median.
        pub p50_seconds: Option<f64>,
        /// The 90th percentile.
        pub p90_seconds: Option<f64>,
        /// The 99th percentile.
        pub p99_seconds: Option<f64>,
        /// The longest that was timed.
        pub longest_seconds: Option<f64>,
    }
}

figures! {
    /// The batches that an operator passed on when its wait for input timed out, over the same time as a
    /// `Latency`.
    #[derive(Copy)]
    pub struct TimerBatches as TimerBatches {
        /// How many there were.
        pub count: u64,
        /// Their share of all its batches.
        pub share: f64,
        /// The mean time for which the first record of such a batch was held.
        pub held_seconds: f64,
    }
}

figures! {
    /// The way from a source to a sink on which a record takes longest.
    pub struct SlowestPath as SlowestPath {
        /// The sum of the means of its legs. It is an estimate: no record was followed along it.
        pub estimated_seconds: f64,
        /// Whether all of a record's time in each operator on it was timed. If not, the true time is longer.
        pub complete: bool,
        /// Its legs in order. Of more than 32, the longest 32.
        pub legs: Vec<Leg>,
        /// Where the time goes, in plain English.
        pub text: String,
    }
}

figures! {
    /// One part of a record's time.
    pub struct Leg as Leg {
        /// What the record does meanwhile.
        pub kind: LegKind,
        /// The id of the operator that has the record, or that it is queued for.
        pub operator: Name,
        /// The link that it waits in or for, if any.
        pub link: Option<LinkRef>,
        /// The mean time.
        pub seconds: f64,
    }
}

string_enum! {
    /// The kind of a leg.
    pub enum LegKind {
        /// It waits in a link's queue.
        Queue = "queue",
        /// An operator works on it, or awaits something for it.
        Operator = "operator",
        /// An operator holds it in a batch, until a timer ends the batch.
        Batch = "batch",
        /// An operator waits for room to send it.
        Blocked = "blocked",
        /// A kind of a later version.
        #[default]
        #[serde(other)]
        Other = "other",
    }
}
