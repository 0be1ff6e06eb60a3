//! What is asked of a forecast, and what it answers.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::model::{LinkRef, Name, OperatorStatus, Status};

/// A change whose effect is to be forecast. It may name operators in any way that
/// [`find`](crate::names::find()) takes. In a [`Forecast`] it has their ids.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct Change {
    /// New worker counts, by operator id.
    pub workers: BTreeMap<Name, u32>,
    /// New numbers of slots, by operator id.
    pub slots: BTreeMap<Name, u32>,
    /// How many times as fast operators become, by operator id.
    pub faster: BTreeMap<Name, f64>,
}

impl Change {
    /// Gives `operator` this many workers.
    pub fn workers(mut self, operator: impl Into<Name>, workers: u32) -> Self {
        self.workers.insert(operator.into(), workers);
        self
    }

    /// Gives this many workers to every operator that can have more, as an engine does that has one
    /// setting for all of them.
    pub fn workers_for_all(mut self, status: &Status, workers: u32) -> Self {
        (self.workers).extend(scalable(status).map(|row| (row.id.clone(), workers)));
        self
    }

    /// Lets `operator` have this many pieces of work under way at once.
    pub fn slots(mut self, operator: impl Into<Name>, slots: u32) -> Self {
        self.slots.insert(operator.into(), slots);
        self
    }

    /// Makes `operator` this many times as fast.
    pub fn faster(mut self, operator: impl Into<Name>, factor: f64) -> Self {
        self.faster.insert(operator.into(), factor);
        self
    }
}

/// The operators whose number of workers is known and can be changed.
pub(super) fn scalable(status: &Status) -> impl Iterator<Item = &OperatorStatus> {
    (status.operators.iter()).filter(|row| row.workers > 0 && row.parallelizable != Some(false))
}

/// What a change is expected to gain.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct Forecast {
    /// The version of this shape.
    pub schema_version: u32,
    /// The forecast throughput over the present one, if waits on things that are not seen scale.
    pub speedup: f64,
    /// The same if they do not, as with a rate limit. It equals `speedup` where nothing is unseen.
    pub speedup_at_least: f64,
    /// The forecast throughput, in records delivered per second, at `speedup`.
    pub records_per_second: Option<f64>,
    /// The change that was forecast.
    pub change: Change,
    /// What limits the flow after the change.
    pub limit: Limit,
    /// The forecast in plain English.
    pub text: String,
}

/// What limits the flow after a change.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct Limit {
    /// The kind of limit.
    pub kind: LimitKind,
    /// The ids of the operators that set it.
    pub operators: Vec<Name>,
    /// The links that set it.
    pub links: Vec<LinkRef>,
}

/// The kind of a [`Limit`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum LimitKind {
    /// The work of some operators.
    #[default]
    Work,
    /// The busiest worker of an operator whose load is uneven.
    Skew,
    /// The threads on which several operators take turns.
    Threads,
    /// The credit of a link.
    Link,
    /// The rate at which input arrives from outside.
    Input,
    /// The cores that the process may use.
    Cpu,
    /// A lock or a pool that an operator's workers share.
    Lock,
    /// The number of requests that are in flight at once.
    Window,
    /// The pieces of work that an operator may have under way at once.
    Slots,
}

/// Why there is no forecast.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ForecastError {
    /// The status shows no work from which to reckon.
    #[error("the run shows no flow to forecast from; let it run for longer")]
    TooLittleData,
    /// The run does not flow, so no change of speed would help.
    #[error("the run's verdict is {0}, so there is no flow to forecast from; mend that first")]
    Stuck(crate::VerdictKind),
    /// The run failed, so its waits may be the failure's doing.
    #[error("the run failed, so its figures may not show what limits the flow; mend that first")]
    Failed,
    /// A link of the report names an operator that the report lacks.
    #[error("the report has a link to an operator that it does not list")]
    BrokenReport,
    /// The change names an operator that the run lacks, or has several of.
    #[error(transparent)]
    Name(#[from] crate::names::LookupError),
    /// Two names in the change stand for one operator.
    #[error("the change names {0:?} twice")]
    NamedTwice(String),
    /// The change names an operator of which no worker was seen.
    #[error("no worker of {0:?} was measured, so its speed is unknown")]
    NotMeasured(Name),
    /// The change gives slots to an operator that has taken none.
    #[error("{0:?} has no slots; count them with `in_slot` or `slot`, or change its workers")]
    NoSlots(Name),
    /// A worker count, a factor or a target is not above 0.
    #[error("{0} must be a number above 0")]
    NotPositive(String),
    /// No number of workers reaches the target.
    #[error("no number of workers reaches that rate: the most is about {best} records a second, since {reason}", best = crate::words::amount(*.best))]
    OutOfReach {
        /// The highest throughput that workers alone can give.
        best: f64,
        /// What limits it, in plain English.
        reason: String,
    },
}
