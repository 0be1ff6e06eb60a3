//! How latency differs between two runs, and the gate of `flowgauge diff --fail-latency-above`.

use flowgauge_status::Latency;
use flowgauge_status::numbers::duration;

use super::{
    Comparison, Delta, LEAST_CHANGE, LEAST_SECONDS, LatencyChange, ROUNDING, Regression, Side,
};

impl LatencyChange {
    /// A live status has only the recent window, so it is left out.
    pub(super) fn new(sides: &[Side; 2], latencies: [Option<&Latency>; 2]) -> Self {
        let delta = |figure: fn(&Latency) -> Option<f64>| {
            let [before, after] =
                [0, 1].map(|side| sides[side].of_whole_run(latencies[side].and_then(figure)));
            Delta::new(before, after)
        };
        Self {
            mean_seconds: delta(|latency| latency.mean_seconds),
            p50_seconds: delta(|latency| latency.p50_seconds),
            p99_seconds: delta(|latency| latency.p99_seconds),
        }
    }
}

/// The slowest paths' estimates.
pub(super) fn estimates(sides: &[Side; 2]) -> Delta {
    let [before, after] = sides.each_ref().map(|side| {
        let path = side.status.slowest_path.as_ref();
        side.of_whole_run(path.map(|path| path.estimated_seconds))
    });
    Delta::new(before, after)
}

/// A figure that both runs have.
struct Compared {
    name: &'static str,
    before: f64,
    after: f64,
}

impl Compared {
    /// Whether one is above the other by more than `limit`, and by enough to count at all.
    fn is_above(one: f64, other: f64, limit: f64) -> bool {
        one - other >= LEAST_SECONDS * (1.0 - ROUNDING) && one - other > (limit + ROUNDING) * other
    }

    fn range(&self) -> String {
        format!(
            "from {} to {}",
            duration(Some(self.before)),
            duration(Some(self.after))
        )
    }
}

impl Comparison {
    /// Every reason why the run's latency does not pass. Latency that cannot be compared does not pass.
    pub fn latency_gate(&self, limit: f64) -> Vec<Regression> {
        let figures = self.compared_latencies();
        let unknown = || "latency cannot be compared: one of the runs has timed nothing".to_owned();
        if let Some(obstacle) = self.obstacle().or_else(|| figures.is_empty().then(unknown)) {
            return vec![Regression::of_whole_run(&obstacle)];
        }
        let grown = (figures.iter()).filter(|it| Compared::is_above(it.after, it.before, limit));
        let regression = |figure: &Compared| {
            let change = Delta::new(Some(figure.before), Some(figure.after)).change;
            let by = change.map_or(String::new(), |change| {
                format!(" by {:.1}%", change * 100.0)
            });
            let text = format!("{} grew{by}, {}", figure.name, figure.range());
            Regression {
                change,
                ..Regression::of_whole_run(&text)
            }
        };
        grown.map(regression).collect()
    }

    /// A sentence on the latency if it has changed, or nothing.
    pub(super) fn changed_latency(&self) -> String {
        let has_changed = |it: &Compared| {
            Compared::is_above(it.after, it.before, LEAST_CHANGE)
                || Compared::is_above(it.before, it.after, LEAST_CHANGE)
        };
        let changed = self.compared_latencies().into_iter().find(has_changed);
        changed.map_or(String::new(), |it| {
            format!(" The {} went {}.", it.name, it.range())
        })
    }

    /// The percentiles of the stamps, or with too few stamps their mean, or with none the estimate.
    fn compared_latencies(&self) -> Vec<Compared> {
        let both = |name, delta: Delta| {
            let (before, after) = delta.before.zip(delta.after)?;
            Some(Compared {
                name,
                before,
                after,
            })
        };
        let latency = &self.run.latency;
        let typical = both("median latency", latency.p50_seconds)
            .or_else(|| both("mean latency", latency.mean_seconds))
            .or_else(|| both("estimated latency", self.run.estimated_latency_seconds));
        (typical
            .into_iter()
            .chain(both("p99 latency", latency.p99_seconds)))
        .collect()
    }
}
