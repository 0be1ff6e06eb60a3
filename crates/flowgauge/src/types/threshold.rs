//! The thresholds of verdicts and hints, as an engine sets them.

use std::time::Duration;

/// One threshold of the verdicts and hints, for [`RunBuilder::threshold`](crate::RunBuilder::threshold).
///
/// Each variant gives its default and its range. `docs/hints.md` gives the reasons.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Threshold {
    /// For how long nothing may move, with work outstanding, before the run is stalled: 3 s, above 0.
    StallAfter(Duration),
    /// The heat from which an operator is hot: 0.8, from 0 to 1.
    Hot(f64),
    /// For how long a run must have gone before hints judge its times: 500 ms.
    HintsAfter(Duration),
    /// How many records an operator must have handled before hints judge its ratios: 100.
    HintRecords(u64),
    /// `RUNTIME_OUTLIER`: the multiple of the median runtime: 3, above 1.
    OutlierRatio(f64),
    /// `IDLE_HEAVY`: the idle share: 0.7, from 0 to 1.
    IdleShare(f64),
    /// `UPSTREAM_OVERPRODUCTION`: records in per record out: 10, above 1.
    OverproductionRatio(f64),
    /// `JOIN_HIGH_FANIN_LOW_FANOUT`: records out per record in: 0.05, from 0 to 1.
    JoinYield(f64),
    /// `SCAN_FULL_TABLE_NO_FILTER`: the records of a large scan: 1,000,000.
    ScanRecords(u64),
    /// `WORKER_SKEW` and the skew verdict: the busiest worker's load over the others' mean: 1.5, above 1.
    SkewRatio(f64),
    /// `BACKLOG_GROWING`: the part of what is sent that stays in the queue: 0.05, from 0.05 to 1.
    BacklogShare(f64),
    /// `AMPLIFICATION`: records out per record in: 2, above 1.
    AmplificationRatio(f64),
    /// The least speed-up for which more workers are suggested: 1.15, above 1.
    WorthwhileSpeedup(f64),
}
