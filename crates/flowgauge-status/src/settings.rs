//! The thresholds of verdicts and hints. docs/hints.md gives the reason for each default.

use std::time::Duration;

use serde::{Deserialize, Serialize};

/// The thresholds of verdicts and hints. Start from `Settings::default()`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct Settings {
    /// For how long nothing may move, with work outstanding, before the run is stalled: 3 s.
    pub stall_after: Duration,
    /// The heat from which an operator is hot: 0.8.
    pub hot_threshold: f64,
    /// For how long a run must have gone before any hint fires: 500 ms.
    pub hints_after: Duration,
    /// How many records an operator must have taken before a hint judges its ratios: 100.
    pub hint_records: u64,
    /// `RUNTIME_OUTLIER`: the multiple of the median runtime, 3.
    pub outlier_ratio: f64,
    /// `IDLE_HEAVY`: the idle share, 0.7.
    pub idle_share: f64,
    /// `UPSTREAM_OVERPRODUCTION`: records in per record out, 10.
    pub overproduction_ratio: f64,
    /// `JOIN_HIGH_FANIN_LOW_FANOUT`: records out per record in, 0.05.
    pub join_yield: f64,
    /// `SCAN_FULL_TABLE_NO_FILTER`: the records of a large scan, 1,000,000.
    pub scan_records: u64,
    /// `WORKER_SKEW` and the skew verdict: the busiest worker's load over the others' mean, 1.5.
    pub skew_ratio: f64,
    /// `BACKLOG_GROWING`: the part of what is sent that stays in the queue, 0.05.
    pub backlog_share: f64,
    /// `AMPLIFICATION`: records out per record in, 2.
    pub amplification_ratio: f64,
    /// The least speed-up for which more workers are suggested: 1.15.
    pub worthwhile_speedup: f64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            stall_after: Duration::from_secs(3),
            hot_threshold: 0.8,
            hints_after: Duration::from_millis(500),
            hint_records: 100,
            outlier_ratio: 3.0,
            idle_share: 0.7,
            overproduction_ratio: 10.0,
            join_yield: 0.05,
            scan_records: 1_000_000,
            skew_ratio: 1.5,
            backlog_share: 0.05,
            amplification_ratio: 2.0,
            worthwhile_speedup: 1.15,
        }
    }
}
