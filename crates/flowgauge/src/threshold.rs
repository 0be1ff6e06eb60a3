//! The thresholds of verdicts and hints, as an engine sets them.

use std::time::Duration;

use crate::RunBuilder;

/// One threshold of the verdicts and hints, for [`RunBuilder::threshold`].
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

impl RunBuilder {
    /// Sets a threshold of the verdicts and hints. With one that is out of range, `start` fails.
    ///
    /// ```
    /// use flowgauge::{Run, Threshold};
    /// use std::time::Duration;
    ///
    /// // One record of this workflow can take a minute.
    /// let builder = Run::builder("render").threshold(Threshold::StallAfter(Duration::from_secs(90)));
    /// ```
    pub fn threshold(mut self, threshold: Threshold) -> Self {
        on!({
            let settings = &mut self.config.settings;
            match threshold {
                Threshold::StallAfter(time) => settings.stall_after = time,
                Threshold::Hot(heat) => settings.hot_threshold = heat,
                Threshold::HintsAfter(time) => settings.hints_after = time,
                Threshold::HintRecords(records) => settings.hint_records = records,
                Threshold::OutlierRatio(ratio) => settings.outlier_ratio = ratio,
                Threshold::IdleShare(share) => settings.idle_share = share,
                Threshold::OverproductionRatio(ratio) => settings.overproduction_ratio = ratio,
                Threshold::JoinYield(share) => settings.join_yield = share,
                Threshold::ScanRecords(records) => settings.scan_records = records,
                Threshold::SkewRatio(ratio) => settings.skew_ratio = ratio,
                Threshold::BacklogShare(share) => settings.backlog_share = share,
                Threshold::AmplificationRatio(ratio) => settings.amplification_ratio = ratio,
                Threshold::WorthwhileSpeedup(ratio) => settings.worthwhile_speedup = ratio,
            }
        });
        self
    }
}
