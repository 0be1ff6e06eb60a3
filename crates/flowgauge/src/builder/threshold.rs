//! Setting the thresholds of verdicts and hints.

use super::RunBuilder;
use crate::Threshold;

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
