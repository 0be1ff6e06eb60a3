//! The result of a comparison, as it is also written in JSON.

use flowgauge_status::{LinkRef, Name, State};
use serde::Serialize;

use super::Pair;

/// How a run differs from a baseline.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Comparison {
    /// The version of this shape.
    pub schema_version: u32,
    /// The run that is compared with.
    pub baseline: RunName,
    /// The run that is compared.
    pub current: RunName,
    /// What trends rest on.
    pub basis: Basis,
    /// The outcome in plain English.
    pub text: String,
    /// What to bear in mind, such as that the runs differ in size.
    pub notes: Vec<String>,
    /// The runs as a whole.
    pub run: RunChange,
    /// The operators of the current run, and then those that were removed.
    pub operators: Vec<OperatorChange>,
    /// The links, in the same order.
    pub links: Vec<LinkChange>,
}

/// Which run a side of a comparison is.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct RunName {
    /// The run's id.
    pub id: Name,
    /// The workflow's name.
    pub name: Name,
    /// Where the run is in its life.
    pub state: State,
    /// When it began, in RFC 3339.
    pub started_at: Option<String>,
}

/// What the trends of a comparison rest on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Basis {
    /// Both runs have completed, and are of one size or of an unknown one.
    Time,
    /// The runs finished different numbers of records, or one has not completed.
    TimePerRecord,
}

/// Which of the two runs has an operator or a link.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Presence {
    /// Both.
    Matched,
    /// The current run only.
    New,
    /// The baseline only.
    Removed,
}

/// Which way a time has gone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Trend {
    /// Up, by 5% and 1 ms or more.
    Slower,
    /// Down, by as much.
    Faster,
    /// Neither.
    Unchanged,
}

/// Which way a link's blocked share has gone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum PressureTrend {
    /// Up, by 5 points or more.
    Higher,
    /// Down, by as much.
    Lower,
    /// Neither.
    Unchanged,
}

/// One figure in both runs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Delta<T = f64> {
    /// In the baseline.
    pub before: Option<T>,
    /// In the current run.
    pub after: Option<T>,
    /// `after / before - 1`. `None` if either is unknown, or it grew from 0.
    pub change: Option<f64>,
}

impl Delta {
    pub(super) fn new(before: Option<f64>, after: Option<f64>) -> Self {
        let relative = |(before, after)| {
            if before == after {
                0.0
            } else {
                after / before - 1.0
            }
        };
        let change = before
            .zip(after)
            .map(relative)
            .filter(|change: &f64| change.is_finite());
        Self {
            before,
            after,
            change,
        }
    }
}

impl Delta<u64> {
    pub(super) fn of_counts(before: Option<u64>, after: Option<u64>) -> Self {
        let real = |count: Option<u64>| count.map(|count| count as f64);
        let change = Delta::new(real(before), real(after)).change;
        Self {
            before,
            after,
            change,
        }
    }
}

/// How a distribution of times differs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct LatencyChange {
    /// Its mean.
    pub mean_seconds: Delta,
    /// Its median.
    pub p50_seconds: Delta,
    /// Its 99th percentile.
    pub p99_seconds: Delta,
}

/// How the runs differ as a whole.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct RunChange {
    /// Which way its time has gone, on the comparison's basis.
    pub trend: Option<Trend>,
    /// The relative change that the trend rests on.
    pub change: Option<f64>,
    /// The time from start to end.
    pub seconds: Delta,
    /// The records that the sources made.
    pub records_read: Delta<u64>,
    /// Those records per second.
    pub records_read_per_second: Delta,
    /// The time per one of them.
    pub seconds_per_record_read: Delta,
    /// The records read that wait in no queue any more: the run's size.
    pub records_finished: Delta<u64>,
    /// Those records per second: the run's throughput.
    pub records_finished_per_second: Delta,
    /// The time per one of them.
    pub seconds_per_record_finished: Delta,
    /// The time of stamped records from end to end.
    pub latency: LatencyChange,
    /// The sum of the mean times along the slowest path.
    pub estimated_latency_seconds: Delta,
    #[serde(skip)]
    pub(super) work: Pair,
    /// Whether there is no trend because an operator seems to keep records.
    #[serde(skip)]
    pub(super) is_held_back: bool,
}

/// How one operator differs.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct OperatorChange {
    /// Its id, by which it was matched.
    pub id: Name,
    /// What to show.
    pub name: Name,
    /// Which runs have it.
    pub presence: Presence,
    /// Whether its self time reaches the hot threshold in either run.
    pub hot: bool,
    /// Which way its time has gone, on the comparison's basis.
    pub trend: Option<Trend>,
    /// The relative change that the trend rests on.
    pub change: Option<f64>,
    /// Its self time.
    pub seconds: Delta,
    /// Records taken.
    pub records_in: Delta<u64>,
    /// Records sent.
    pub records_out: Delta<u64>,
    /// Records taken, or at a source made, per second of the run.
    pub records_read_per_second: Delta,
    /// Its self time per one of them.
    pub seconds_per_record_read: Delta,
    /// Its workers, unless they are short tasks, whose number is a matter of chance.
    pub workers: Delta<u64>,
    /// Its throughput: the records read per second, less those that wait in a queue behind it.
    pub records_finished_per_second: Delta,
    /// Which way its throughput has gone.
    pub throughput_trend: Option<Trend>,
    /// The time that a record spends in it.
    pub record_time: LatencyChange,
    #[serde(skip)]
    pub(super) work: Pair,
}

/// How the pressure on one link differs.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct LinkChange {
    /// Its ends and port, by which it was matched.
    #[serde(flatten)]
    pub link: LinkRef,
    /// Which runs have it.
    pub presence: Presence,
    /// Which way `blocked` has gone.
    pub trend: Option<PressureTrend>,
    /// The share of time that senders waited on it.
    pub blocked: Delta,
    /// Its mean utilization.
    pub utilization: Delta,
    /// The wait in its queue.
    pub queue_wait: LatencyChange,
}
