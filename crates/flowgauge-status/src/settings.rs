//! The thresholds of verdicts and hints. docs/hints.md gives the reason for each default.

use std::time::Duration;

use serde::{Deserialize, Serialize};

/// A queue's level wanders. It counts as growing only if it keeps this share of what is sent.
pub(crate) const KEPT_SHARE: f64 = 0.05;

/// The thresholds of verdicts and hints. Start from `Settings::default()`.
///
/// Run files and the `hello` of a process hold them as JSON, so the keys must stay as they are.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct Settings {
    /// For how long nothing may move, with work outstanding, before the run is stalled: 3 s.
    #[serde(rename = "stallAfterSeconds", with = "seconds")]
    pub stall_after: Duration,
    /// The heat from which an operator is hot: 0.8.
    pub hot_threshold: f64,
    /// For how long a run must have gone before hints judge its times: 500 ms.
    #[serde(rename = "hintsAfterSeconds", with = "seconds")]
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

impl Settings {
    /// Which threshold is out of range, if one is. A pipeline accepts any, and may then fire oddly or never.
    pub fn problem(&self) -> Option<String> {
        let shares = [
            ("the hot threshold", self.hot_threshold, 0.0),
            ("the idle share", self.idle_share, 0.0),
            ("the join yield", self.join_yield, 0.0),
            ("the backlog share", self.backlog_share, KEPT_SHARE),
        ];
        let ratios = [
            ("the outlier ratio", self.outlier_ratio),
            ("the overproduction ratio", self.overproduction_ratio),
            ("the skew ratio", self.skew_ratio),
            ("the amplification ratio", self.amplification_ratio),
            ("the worthwhile speed-up", self.worthwhile_speedup),
        ];
        if let Some((name, share, least)) = shares
            .iter()
            .find(|(_, share, least)| !(*least..=1.0).contains(share))
        {
            return Some(format!("{name} is {share}, and must be from {least} to 1"));
        }
        if let Some((name, ratio)) = ratios
            .iter()
            .find(|(_, ratio)| !(ratio.is_finite() && *ratio > 1.0))
        {
            return Some(format!("{name} is {ratio}, and must be a number above 1"));
        }
        self.stall_after
            .is_zero()
            .then(|| "the time before a stall must be above 0".to_owned())
    }
}

/// A duration as a number of seconds, like every other time in our JSON.
mod seconds {
    use std::time::Duration;

    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    pub(super) fn serialize<S: Serializer>(time: &Duration, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_f64(time.as_secs_f64())
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Duration, D::Error> {
        match f64::deserialize(from)? {
            // `Duration::MAX` itself rounds up to a number that no duration holds.
            seconds @ 0.0.. => Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)),
            seconds => Err(Error::custom(format!("a time of {seconds} s is below 0"))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_are_seconds_in_json_and_come_back_exactly() {
        let read = |json: &str| serde_json::from_str::<Settings>(json);
        let stall_after = read(r#"{"stallAfterSeconds": 90}"#).unwrap().stall_after;
        assert_eq!(stall_after, Duration::from_secs(90));
        assert!(read(r#"{"hintsAfterSeconds": -1}"#).is_err());
        let settings = Settings {
            stall_after: Duration::MAX,
            hints_after: Duration::new(86_400, 300_000_001),
            ..Settings::default()
        };
        let json = serde_json::to_string(&settings).unwrap();
        assert_eq!(read(&json).unwrap(), settings);
    }
}
