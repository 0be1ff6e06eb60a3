//! Conclusions: verdicts, hints, suggestions and phases.

use std::collections::BTreeMap;

use flowgauge_proto as proto;
use serde::{Deserialize, Serialize};

use super::{LinkRef, Name, ToProto, figures::figures, string_enum::string_enum};

figures! {
    /// What limits the flow.
    pub struct Verdict as Verdict {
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
}

string_enum! {
    /// The kind of a verdict. The most severe sorts first.
    pub enum VerdictKind {
        /// Workers wait on each other and none can go on.
        Deadlock = "deadlock",
        /// Nothing has moved for some time, with work outstanding.
        Stalled = "stalled",
        /// A link's senders wait for credit, and its receivers for input, at once or by turns.
        LinkBound = "link-bound",
        /// Some workers of an operator limit the flow while its others wait.
        Skew = "skew",
        /// The work of some operators limits the flow.
        Bottleneck = "bottleneck",
        /// The workflow keeps up and waits for the outside world.
        InputBound = "input-bound",
        /// Too little is known yet, or the run is paused.
        #[default]
        #[serde(other)]
        None = "none",
    }
}

impl VerdictKind {
    /// The group by which a verdict is coloured.
    pub fn tone(self) -> Tone {
        match self {
            Self::Deadlock | Self::Stalled => Tone::Stuck,
            Self::LinkBound => Tone::Link,
            Self::Skew | Self::Bottleneck => Tone::Work,
            Self::InputBound => Tone::Healthy,
            Self::None => Tone::Unknown,
        }
    }
}

/// A group of verdict kinds that share a colour, in the terminal and in reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    /// Nothing moves.
    Stuck,
    /// A link is the limit.
    Link,
    /// An operator's work is the limit.
    Work,
    /// The workflow keeps up.
    Healthy,
    /// There is no verdict.
    Unknown,
}

figures! {
    /// One figure that supports a verdict.
    pub struct Evidence as Evidence {
        /// The figure's name, such as `busy` or `blocked`.
        pub figure: String,
        /// The id of the operator that it is about, if any.
        pub operator: Option<Name>,
        /// The link that it is about, if any.
        pub link: Option<LinkRef>,
        /// Its value.
        pub value: f64,
        /// The same in plain English.
        pub text: String,
    }
}

figures! {
    /// One operator's wait for another.
    pub struct Wait as Wait {
        /// The id of the operator that waits.
        pub operator: Name,
        /// The id of the operator that it waits for.
        pub waits_for: Name,
        /// Whether it waits for room.
        pub blocked: bool,
        /// Whether it waits for the reply to what it has sent on the link. With neither, it waits for
        /// input.
        pub reply: bool,
        /// The link on which it waits.
        pub link: LinkRef,
    }
}

figures! {
    /// Something that stands out.
    pub struct Hint as Hint {
        /// The rule that fired.
        pub rule: Rule,
        /// The id of the operator that it is about. A link's hint names its target.
        pub operator: Name,
        /// The link that it is about, if any.
        pub link: Option<LinkRef>,
        /// The hint in plain English.
        pub text: String,
        /// The values in the text by name, so that a client can translate it.
        pub parameters: BTreeMap<String, Parameter>,
        /// The share of the run's time that acting on it may save. It is rough, and orders the hints.
        pub gain: f64,
    }
}

string_enum! {
    /// A hint's rule. Rules sort by their id. The page takes each rule's title from the words before
    /// the colon.
    pub enum Rule {
        /// Rows multiply: an operator multiplies the rows that saturate a later one.
        Amplification = "AMPLIFICATION",
        /// A queue keeps growing: an unbounded queue keeps growing.
        BacklogGrowing = "BACKLOG_GROWING",
        /// Batches wait for a timer: an operator's batches never fill.
        BatchOnTimer = "BATCH_ON_TIMER",
        /// The engine's advice: the engine knows why an operator is costly.
        EngineAdvice = "ENGINE_ADVICE",
        /// Mostly waiting: an operator mostly waits.
        IdleHeavy = "IDLE_HEAVY",
        /// A join keeps little: a join emits little of its input.
        JoinHighFaninLowFanout = "JOIN_HIGH_FANIN_LOW_FANOUT",
        /// A buffer is too small: a link limits the flow.
        LinkCreditTooSmall = "LINK_CREDIT_TOO_SMALL",
        /// Long polls: a task keeps other tasks from their threads.
        LongPoll = "LONG_POLL",
        /// Too few workers: the operator that limits the flow has one worker.
        LowParallelismHotOp = "LOW_PARALLELISM_HOT_OP",
        /// Far more work than others: an operator takes far more time than the others.
        RuntimeOutlier = "RUNTIME_OUTLIER",
        /// A scan without a filter: a large scan has no filter in or right after it.
        ScanFullTableNoFilter = "SCAN_FULL_TABLE_NO_FILTER",
        /// A queue only adds delay: a queue stays full.
        StandingQueue = "STANDING_QUEUE",
        /// Stragglers: slots stay empty behind slow work, because results are taken in order.
        Stragglers = "STRAGGLERS",
        /// Rows are dropped late: an operator is fed far more than it keeps.
        UpstreamOverproduction = "UPSTREAM_OVERPRODUCTION",
        /// Uneven load: a few workers carry an operator.
        WorkerSkew = "WORKER_SKEW",
        /// A rule of a later version.
        #[default]
        #[serde(other)]
        Other = "OTHER",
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

impl ToProto<proto::Parameter> for Parameter {
    fn to_proto(&self) -> proto::Parameter {
        let value = match self {
            Self::Number(number) => proto::parameter::Value::Number(*number),
            Self::Text(text) => proto::parameter::Value::Text(text.to_proto()),
        };
        proto::Parameter { value: Some(value) }
    }
}

figures! {
    /// A change that would help.
    pub struct Suggestion as Suggestion {
        /// The same from update to update and from run to run, so that it can be dismissed.
        pub id: String,
        /// The kind of change.
        pub kind: SuggestionKind,
        /// The id of the operator to give more workers, or of the one whose filtering should come
        /// earlier.
        pub operator: Name,
        /// How many workers to give it.
        pub workers: Option<u32>,
        /// How many slots to give it.
        pub slots: Option<u32>,
        /// The worker counts of other operators that must change with it for `speedup` to come true.
        pub together_with: BTreeMap<Name, u32>,
        /// The forecast throughput over the present one.
        pub speedup: Option<f64>,
        /// The same if the waits that cannot be seen into do not scale with workers. Equal to
        /// `speedup` where there are none.
        pub speedup_at_least: Option<f64>,
        /// The link on which to insert the filter.
        pub link: Option<LinkRef>,
        /// The suggestion in plain English.
        pub text: String,
    }
}

string_enum! {
    /// The kind of a suggestion.
    pub enum SuggestionKind {
        /// Give an operator more workers.
        BumpWorkers = "BUMP_WORKERS",
        /// Let an operator have more work under way at once.
        RaiseSlots = "RAISE_SLOTS",
        /// Drop rows earlier.
        InsertFilter = "INSERT_FILTER",
        /// A suggestion of a later version.
        #[default]
        #[serde(other)]
        Other = "OTHER",
    }
}

figures! {
    /// A stretch of the run in which one verdict applied.
    pub struct Phase as Phase {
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
}
