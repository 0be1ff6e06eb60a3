//! Conclusions: verdicts, hints, suggestions and phases.

use std::{collections::BTreeMap, fmt};

use serde::{Deserialize, Serialize};

use super::{LinkRef, Name};

/// What limits the flow.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct Verdict {
    /// The kind of limit.
    pub kind: VerdictKind,
    /// The ids of the operators that it names.
    pub operators: Vec<Name>,
    /// The links that it names.
    pub links: Vec<LinkRef>,
    /// The verdict in plain English.
    pub text: String,
    /// The figures that it rests on.
    pub evidence: Vec<Evidence>,
    /// In a deadlock, who waits for whom.
    pub cycle: Vec<Wait>,
    /// The ids of the operators that only wait for the cause, where the engine names them.
    pub victims: Vec<Name>,
}

/// The kind of a verdict. The most severe sorts first.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[non_exhaustive]
pub enum VerdictKind {
    /// Workers wait on each other and none can go on.
    #[serde(rename = "deadlock")]
    Deadlock,
    /// Nothing has moved for some time, with work outstanding.
    #[serde(rename = "stalled")]
    Stalled,
    /// A sender is blocked while the receiver is starved on that same channel.
    #[serde(rename = "link-bound")]
    LinkBound,
    /// Some workers of an operator limit the flow while its others wait.
    #[serde(rename = "skew")]
    Skew,
    /// The work of some operators limits the flow.
    #[serde(rename = "bottleneck")]
    Bottleneck,
    /// The workflow keeps up and waits for the outside world.
    #[serde(rename = "input-bound")]
    InputBound,
    /// Too little is known yet, or the run is paused.
    #[default]
    #[serde(rename = "none", other)]
    None,
}

impl VerdictKind {
    /// Its spelling in JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Deadlock => "deadlock",
            Self::Stalled => "stalled",
            Self::LinkBound => "link-bound",
            Self::Skew => "skew",
            Self::Bottleneck => "bottleneck",
            Self::InputBound => "input-bound",
            Self::None => "none",
        }
    }
}

impl fmt::Display for VerdictKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.as_str())
    }
}

/// One figure that supports a verdict.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct Evidence {
    /// The figure's name, such as `busy` or `blocked`.
    pub figure: String,
    /// The id of the operator that it is about, if it is about one.
    pub operator: Option<Name>,
    /// The link that it is about, if it is about one.
    pub link: Option<LinkRef>,
    /// Its value.
    pub value: f64,
    /// The same in plain English.
    pub text: String,
}

/// One operator's wait for another.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct Wait {
    /// The id of the operator that waits.
    pub operator: Name,
    /// The id of the operator that it waits for.
    pub waits_for: Name,
    /// Whether it waits for room. Otherwise it waits for input.
    pub blocked: bool,
    /// The link on which it waits.
    pub link: LinkRef,
}

/// Something that stands out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct Hint {
    /// The rule that fired.
    pub rule: Rule,
    /// The id of the operator that it is about. A link's hint names its target.
    pub operator: Name,
    /// The link that it is about, if it is about one.
    pub link: Option<LinkRef>,
    /// The hint in plain English.
    pub text: String,
    /// The values in the text by name, so that a client can translate it.
    pub parameters: BTreeMap<String, Parameter>,
    /// The share of the run's time that acting on it may save. It is rough, and orders the hints.
    pub gain: f64,
}

/// A hint's rule. Rules sort by their id.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[non_exhaustive]
pub enum Rule {
    /// An operator multiplies the rows that saturate a later one.
    #[serde(rename = "AMPLIFICATION")]
    Amplification,
    /// An unbounded queue keeps growing.
    #[serde(rename = "BACKLOG_GROWING")]
    BacklogGrowing,
    /// An operator mostly waits.
    #[serde(rename = "IDLE_HEAVY")]
    IdleHeavy,
    /// A join emits little of its input.
    #[serde(rename = "JOIN_HIGH_FANIN_LOW_FANOUT")]
    JoinHighFaninLowFanout,
    /// A link limits the flow.
    #[serde(rename = "LINK_CREDIT_TOO_SMALL")]
    LinkCreditTooSmall,
    /// The operator that limits the flow has one worker.
    #[serde(rename = "LOW_PARALLELISM_HOT_OP")]
    LowParallelismHotOp,
    /// An operator takes far more time than the others.
    #[serde(rename = "RUNTIME_OUTLIER")]
    RuntimeOutlier,
    /// A large scan has no filter in or right after it.
    #[serde(rename = "SCAN_FULL_TABLE_NO_FILTER")]
    ScanFullTableNoFilter,
    /// An operator is fed far more than it keeps.
    #[serde(rename = "UPSTREAM_OVERPRODUCTION")]
    UpstreamOverproduction,
    /// A few workers carry an operator.
    #[serde(rename = "WORKER_SKEW")]
    WorkerSkew,
    /// A rule of a later version.
    #[default]
    #[serde(rename = "OTHER", other)]
    Other,
}

impl Rule {
    /// Its spelling in JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Amplification => "AMPLIFICATION",
            Self::BacklogGrowing => "BACKLOG_GROWING",
            Self::IdleHeavy => "IDLE_HEAVY",
            Self::JoinHighFaninLowFanout => "JOIN_HIGH_FANIN_LOW_FANOUT",
            Self::LinkCreditTooSmall => "LINK_CREDIT_TOO_SMALL",
            Self::LowParallelismHotOp => "LOW_PARALLELISM_HOT_OP",
            Self::RuntimeOutlier => "RUNTIME_OUTLIER",
            Self::ScanFullTableNoFilter => "SCAN_FULL_TABLE_NO_FILTER",
            Self::UpstreamOverproduction => "UPSTREAM_OVERPRODUCTION",
            Self::WorkerSkew => "WORKER_SKEW",
            Self::Other => "OTHER",
        }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.as_str())
    }
}

/// One value in a hint.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Parameter {
    /// A count, a share or a rate.
    Number(f64),
    /// An id or a keyword.
    Text(Name),
}

/// A change that would help.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct Suggestion {
    /// The same from update to update and from run to run, so that it can be dismissed.
    pub id: String,
    /// The kind of change.
    pub kind: SuggestionKind,
    /// The id of the operator to give more workers, or of the one whose filtering should come
    /// earlier.
    pub operator: Name,
    /// How many workers to give it.
    pub workers: Option<u32>,
    /// The worker counts of other operators that must change with it for `speedup` to hold.
    pub together_with: BTreeMap<Name, u32>,
    /// The forecast throughput over the present one.
    pub speedup: Option<f64>,
    /// The link on which to insert the filter.
    pub link: Option<LinkRef>,
    /// The suggestion in plain English.
    pub text: String,
}

/// The kind of a suggestion.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[non_exhaustive]
pub enum SuggestionKind {
    /// Give an operator more workers.
    #[serde(rename = "BUMP_WORKERS")]
    BumpWorkers,
    /// Drop rows earlier.
    #[serde(rename = "INSERT_FILTER")]
    InsertFilter,
    /// A suggestion of a later version.
    #[default]
    #[serde(rename = "OTHER", other)]
    Other,
}

impl SuggestionKind {
    /// Its spelling in JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::BumpWorkers => "BUMP_WORKERS",
            Self::InsertFilter => "INSERT_FILTER",
            Self::Other => "OTHER",
        }
    }
}

impl fmt::Display for SuggestionKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.as_str())
    }
}

/// A stretch of the run in which one verdict held.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct Phase {
    /// When it began, in seconds since the run did.
    pub start_seconds: f64,
    /// When it ended. For the last phase, now.
    pub end_seconds: f64,
    /// The verdict's kind.
    pub kind: VerdictKind,
    /// The ids of the operators that the verdict named.
    pub operators: Vec<Name>,
    /// The links that the verdict named.
    pub links: Vec<LinkRef>,
}
