//! Whether a run has become too slow: the gate of `flowgauge diff --fail-above`.

use flowgauge_status::numbers::duration;
use flowgauge_status::{Name, State};
use serde::Serialize;

use super::{Basis, Comparison, LEAST_SECONDS, Pair, ROUNDING, text};

/// Why a run fails the gate: a time that grew past a limit, or a run that cannot be judged.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Regression {
    /// The operator's id, or `None` for the whole run.
    pub operator: Option<Name>,
    /// By how much it grew: 0.25 is a quarter. `None` if it grew from 0, without end, or by an
    /// unknown amount.
    pub change: Option<f64>,
    /// The same in plain English.
    pub text: String,
}

impl Regression {
    pub(super) fn of_whole_run(what: &str) -> Self {
        Self {
            operator: None,
            change: None,
            text: format!("the whole run: {what}"),
        }
    }
}

impl Comparison {
    /// Every reason why the run does not pass. Only a completed run that can be set against the
    /// baseline may have none.
    pub fn gate(&self, limit: f64) -> Vec<Regression> {
        let whole_run = Regression::of_whole_run;
        if let Some(obstacle) = self.obstacle() {
            return vec![whole_run(&obstacle)];
        }
        let mut failures = self.regressions(limit);
        if failures.is_empty() && self.run.trend.is_none() {
            let why = text::why_no_trend(&self.run);
            failures.push(whole_run(&format!("the runs cannot be compared: {why}")));
        }
        failures
    }

    /// What fails the run whatever its figures are.
    pub(super) fn obstacle(&self) -> Option<String> {
        let (state, seconds) = (self.current.state, self.run.seconds);
        if seconds.after == Some(0.0) {
            Some("it has no sample".to_owned())
        } else if state != State::Completed {
            Some(format!("it has not completed: its state is {state}"))
        } else if seconds.before == Some(0.0) {
            Some("its baseline has no sample".to_owned())
        } else if !self.shares_an_operator() {
            Some("it has no operator in common with the baseline".to_owned())
        } else {
            None
        }
    }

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
