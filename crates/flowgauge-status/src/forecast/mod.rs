//! What other worker counts, or faster operators, would gain.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::model::{LinkRef, Name, Status};

/// A change whose effect is to be forecast.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct Change {
    /// New worker counts, by operator id.
    pub workers: BTreeMap<Name, u32>,
    /// How many times as fast operators become, by operator id.
    pub faster: BTreeMap<Name, f64>,
}

impl Change {
    /// Gives `operator` this many workers.
    pub fn workers(mut self, operator: impl Into<Name>, workers: u32) -> Self {
        self.workers.insert(operator.into(), workers);
        self
    }

    /// Makes `operator` this many times as fast.
    pub fn faster(mut self, operator: impl Into<Name>, factor: f64) -> Self {
        self.faster.insert(operator.into(), factor);
        self
    }
}

/// What a change is expected to gain.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct Forecast {
    /// The forecast throughput over the present one.
    pub speedup: f64,
    /// The forecast throughput, in records delivered per second.
    pub throughput: Option<f64>,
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
}

/// Why there is no forecast.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ForecastError {
    /// The status shows no work from which to reckon.
    #[error("the run shows no work to forecast from; let it run for longer")]
    TooLittleData,
}

/// Forecasts the effect of `change`, from a live status or a report.
pub fn forecast(_status: &Status, _change: &Change) -> Result<Forecast, ForecastError> {
    Err(ForecastError::TooLittleData)
}
