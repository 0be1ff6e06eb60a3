//! Whether a run has become too slow: the gate of `flowgauge diff --fail-above`.

use flowgauge_status::Name;
use flowgauge_status::numbers::duration;
use serde::Serialize;

use super::{Basis, Comparison, LEAST_SECONDS, Pair, ROUNDING};

/// Something whose time per record grew past a limit.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Regression {
    /// The operator's id, or `None` for the whole run.
    pub operator: Option<Name>,
    /// By how much it grew: 0.25 is a quarter. `None` if it grew from 0, or without end.
    pub change: Option<f64>,
    /// The same in plain English.
    pub text: String,
}

impl Comparison {
    /// The whole run and each hot operator, where time per record grew by more than `limit` and by
    /// 1 ms in all. Where records are not counted, time takes its place.
    pub fn regressions(&self, limit: f64) -> Vec<Regression> {
        let hot = self.operators.iter().filter(|operator| operator.hot);
        let operators = hot.map(|operator| (Some(&operator.id), &*operator.name, operator.work));
        std::iter::once((None, "the whole run", self.run.work))
            .chain(operators)
            .filter_map(|(id, name, work)| {
                let (change, what) = growth_past(work, limit)?;
                Some(Regression {
                    operator: id.cloned(),
                    change,
                    text: format!("{name}: {what}"),
                })
            })
            .collect()
    }
}

fn growth_past(work: Pair, limit: f64) -> Option<(Option<f64>, String)> {
    let Pair { before, after } = work;
    if before.records.is_some_and(|records| records > 0) && after.records == Some(0) {
        let spent = after.seconds.filter(|&seconds| seconds >= LEAST_SECONDS)?;
        return Some((
            None,
            format!("no record went through in {}", duration(Some(spent))),
        ));
    }
    let by_record = work.expected_and_actual(Basis::TimePerRecord);
    let (expected, actual) = by_record.or(work.expected_and_actual(Basis::Time))?;
    let growth = actual - expected;
    if growth < LEAST_SECONDS * (1.0 - ROUNDING) || growth <= (limit + ROUNDING) * expected {
        return None;
    }
    let (figure, from, to) = match by_record {
        Some(_) => (
            "time per record",
            before.seconds_per_record(),
            after.seconds_per_record(),
        ),
        None => ("time", before.seconds, after.seconds),
    };
    let change = Some(growth / expected).filter(|change| change.is_finite());
    let by = change.map_or(String::new(), |change| {
        format!(" by {:.1}%", change * 100.0)
    });
    Some((
        change,
        format!(
            "{figure} grew{by}, from {} to {}",
            duration(from),
            duration(to)
        ),
    ))
}
