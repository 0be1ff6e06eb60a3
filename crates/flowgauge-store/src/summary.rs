//! One row of the list of runs.

use std::collections::BTreeMap;

use flowgauge_proto::RunInfo;
use flowgauge_status::{Name, State, Status, Throughput, VerdictKind, numbers, words};
use serde::{Deserialize, Serialize};

/// A tie can name thousands of operators, and a row has no room for them.
const NAMED_OPERATORS: usize = 10;
const VERDICT_CHARACTERS: usize = 400;

/// Every column that a list of runs shows.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct Summary {
    /// The run's id.
    pub id: String,
    /// The workflow's name.
    pub name: String,
    /// Free text by key, chosen by the engine.
    pub labels: BTreeMap<String, String>,
    /// Where the run is in its life.
    pub state: State,
    /// When it began, in RFC 3339 and UTC.
    pub started_at: String,
    /// The same in nanoseconds since 1970.
    pub started_unix_nanos: u64,
    /// For how long it ran, or has run.
    pub elapsed_seconds: f64,
    /// The records that it delivered.
    pub records: Option<u64>,
    /// Its throughput, over the whole run.
    pub records_per_second: Option<f64>,
    /// The records that it read per second, if it delivered too few for those to tell its speed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub records_read_per_second: Option<f64>,
    /// What limited it, or limits it now.
    pub verdict: VerdictSummary,
    /// Whether the size limit spares it.
    pub pinned: bool,
    /// The size of its file. `None` for a run that is not stored.
    pub file_bytes: Option<u64>,
}

/// A verdict without its evidence.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct VerdictSummary {
    /// The kind of limit.
    pub kind: VerdictKind,
    /// The ids of the first ten operators that it names.
    pub operators: Vec<Name>,
    /// Their display names. It is empty if those are the ids.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub names: Vec<Name>,
    /// The verdict in plain English, cut at 400 characters.
    pub text: String,
}

impl Summary {
    /// The row of a run with this status.
    pub fn of(info: &RunInfo, status: &Status) -> Self {
        let (run, verdict) = (&status.run, &status.verdict);
        let rate = |records: Option<u64>| {
            (records.filter(|_| run.elapsed_seconds > 0.0))
                .map(|records| records as f64 / run.elapsed_seconds)
        };
        let operators: Vec<_> = verdict
            .operators
            .iter()
            .take(NAMED_OPERATORS)
            .cloned()
            .collect();
        let label = |id: &Name| {
            status
                .operator(id)
                .map_or(id.clone(), |row| row.label().into())
        };
        let names: Vec<_> = operators.iter().map(label).collect();
        let headline = Throughput::of(status);
        Self {
            id: info.id.clone(),
            name: info.name.clone(),
            labels: info.labels.clone().into_iter().collect(),
            state: run.state,
            started_at: numbers::timestamp((info.started_unix_nanos / 1_000_000_000) as f64)
                .unwrap_or_default(),
            started_unix_nanos: info.started_unix_nanos,
            elapsed_seconds: run.elapsed_seconds,
            records: run.records,
            records_per_second: rate(run.records),
            records_read_per_second: rate(headline.records).filter(|_| headline.is_read),
            verdict: VerdictSummary {
                kind: verdict.kind,
                names: if names == operators {
                    Vec::new()
                } else {
                    names
                },
                operators,
                text: words::shorten(&verdict.text, VERDICT_CHARACTERS).into_owned(),
            },
            pinned: false,
            file_bytes: None,
        }
    }

    pub(crate) fn to_json(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }
}
