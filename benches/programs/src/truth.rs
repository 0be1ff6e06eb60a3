//! What is true of a program, and where flowgauge's words depart from it.

use std::collections::BTreeMap;

use flowgauge_status::{Change, Name, Status, SuggestionKind, Verdict, VerdictKind, forecast};
use serde::Deserialize;

use crate::trial::{self, Trial};

/// The share of the live statuses that must be right.
const STEADY: f64 = 0.85;
/// The factor by which a measured gain may lie outside the forecast's range.
const TOLERANCE: f64 = 1.15;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Truth {
    /// The program's arguments.
    knobs: String,
    /// The second from which the live verdict is judged: 1.5 by default.
    from: Option<f64>,
    /// The verdict is of one of these kinds, if any is given,
    kinds: Vec<VerdictKind>,
    /// and of none of these.
    never: Vec<VerdictKind>,
    /// The operators that it must name,
    names: Vec<Name>,
    /// and the only others that it may.
    may_name: Vec<Name>,
    /// Words by which a verdict admits that it cannot see the cause. With them it is right, whatever its kind.
    or_says: Option<String>,
    /// Whether the report must not suggest workers.
    no_workers: bool,
    /// A word that some warning of the report has.
    warns: Option<String>,
    /// The range of the report's `operator.field` or `source>target.field`.
    figures: BTreeMap<String, (f64, f64)>,
    changes: Vec<Experiment>,
}

/// A forecast, and the run that tests it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Experiment {
    /// `--workers NAME=N`, `--slots NAME=N` or `--faster NAME=N`.
    ask: String,
    /// The arguments that make that change.
    knobs: String,
    /// Whether the gain must reach the top of the range.
    #[serde(default)]
    top: bool,
}

impl Truth {
    /// `case` is a program's name, and then any arguments that make it another case of that program.
    pub(crate) fn faults(&self, case: &str) -> Vec<String> {
        let (name, knobs) = case.split_once(' ').unwrap_or((case, &self.knobs));
        let trial = trial::run(name, knobs);
        let (report, mut faults) = (&trial.report, Vec::new());
        let is_judged = |status: &&Status| status.run.elapsed_seconds >= self.from.unwrap_or(1.5);
        let live: Vec<_> = trial.live.iter().filter(is_judged).collect();
        let wrong: Vec<_> = live
            .iter()
            .filter(|status| !self.is_right(&status.verdict))
            .collect();
        if wrong.len() as f64 > (1.0 - STEADY) * live.len() as f64 {
            faults.push(format!(
                "live, {} of {}: {}",
                wrong.len(),
                live.len(),
                wrong[0].verdict.text
            ));
        }
        if !self.is_right(&report.verdict) {
            faults.push(format!(
                "report: {}: {}",
                report.verdict.kind, report.verdict.text
            ));
        }
        for suggestion in report.suggestions.iter().filter(|_| self.no_workers) {
            if suggestion.kind == SuggestionKind::BumpWorkers {
                faults.push(format!("suggests: {}", suggestion.text));
            }
        }
        let is_missing = |word: &&String| !report.warnings.iter().any(|text| text.contains(*word));
        faults.extend(
            self.warns
                .iter()
                .filter(is_missing)
                .map(|word| format!("no warning about {word}")),
        );
        for (path, &(low, high)) in &self.figures {
            let value = figure(report, path);
            if !value.is_some_and(|value| (low..=high).contains(&value)) {
                faults.push(format!("{path} = {value:?}, true {low} to {high}"));
            }
        }
        let tried = self
            .changes
            .iter()
            .map(|change| change.fault(name, knobs, &trial));
        faults.extend(tried.flatten());
        faults
    }

    fn is_right(&self, verdict: &Verdict) -> bool {
        if (self.or_says.as_ref()).is_some_and(|words| verdict.text.contains(words)) {
            return true;
        }
        let is_allowed = |id| self.names.contains(id) || self.may_name.contains(id);
        (self.kinds.is_empty() || self.kinds.contains(&verdict.kind))
            && !self.never.contains(&verdict.kind)
            && self.names.iter().all(|id| verdict.operators.contains(id))
            && verdict.operators.iter().all(is_allowed)
    }
}

impl Experiment {
    fn fault(&self, name: &str, knobs: &str, before: &Trial) -> Option<String> {
        let change = match self.ask.split([' ', '=']).collect::<Vec<_>>()[..] {
            ["--workers", id, count] => Change::default().workers(id, count.parse().unwrap()),
            ["--slots", id, count] => Change::default().slots(id, count.parse().unwrap()),
            ["--faster", id, factor] => Change::default().faster(id, factor.parse().unwrap()),
            _ => panic!("{name}: {:?} is no change", self.ask),
        };
        let forecast = match forecast(&before.report, &change) {
            Ok(forecast) => forecast,
            Err(error) => return Some(format!("{}: {error}", self.ask)),
        };
        let after = trial::run(name, &format!("{} {knobs}", self.knobs));
        let gain = (after.delivered_per_second / before.delivered_per_second).max(1.0);
        let least = if self.top {
            forecast.speedup
        } else {
            forecast.speedup_at_least
        };
        let holds = (least / TOLERANCE..=forecast.speedup * TOLERANCE).contains(&gain);
        (!holds).then(|| format!("{}: measured {gain:.2}×. {}", self.ask, forecast.text))
    }
}

fn figure(report: &Status, path: &str) -> Option<f64> {
    let (row, field) = path.split_once('.')?;
    let row = match row.split_once('>') {
        Some((source, target)) => serde_json::to_value(report.link(source, target, 0)?),
        None => serde_json::to_value(report.operator(row)?),
    };
    row.ok()?[field].as_f64()
}
