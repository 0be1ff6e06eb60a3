//! What must hold of every status and report, whether or not it names the right cause.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use fastrand::Rng;
use flowgauge_status::numbers::percent;
use flowgauge_status::{
    Change, Evidence, Forecast, Rule, Settings, Status, Suggestion, SuggestionKind, Verdict,
    VerdictKind, forecast,
};
use serde::Serialize;
use serde_json::Value;

use super::observe::{self, Observed, speedups};
use super::plant::{self, KINDS};
use super::{for_each_seed, seeds};

/// Below this gain, a hint or a suggestion is not worth reading.
const LEAST_GAIN: f64 = 0.05;
/// By how much two ways to compute the same figure may differ.
const EPSILON: f64 = 1e-6;

/// Three runs for each seed, with their names.
static RUNS: LazyLock<Vec<(String, Observed)>> = LazyLock::new(|| {
    let runs = for_each_seed(seeds(0..4 * KINDS.len() as u64), |seed| {
        let random = &mut Rng::with_seed(seed);
        let (kind, plant) = plant::kind_of(seed);
        let (real, (basic_kind, basic)) = (plant(random), plant::basic::any(random));
        [
            (kind, real.workflow),
            (basic_kind, basic.workflow),
            ("mild skew", plant::basic::mild_skew(random)),
        ]
        .map(|(kind, workflow)| {
            (
                format!("seed {seed} ({kind})"),
                observe::run(&workflow, seed),
            )
        })
    });
    runs.into_iter().flatten().collect()
});

/// The cases that a property has met in one status.
#[derive(Default)]
struct Cases {
    count: usize,
    faults: Vec<String>,
}

impl Cases {
    fn require(&mut self, holds: bool, fault: impl FnOnce() -> String) {
        self.count += 1;
        self.faults.extend((!holds).then(fault));
    }
}

/// Checks every live status and every report. Fails with the first fault of each run that has any.
fn check(property: impl Fn(&Status, &mut Cases)) {
    let (mut count, mut faults) = (0, Vec::new());
    for (name, run) in RUNS.iter() {
        let mut first = None;
        for status in [&run.report].into_iter().chain(run.live()) {
            let mut cases = Cases::default();
            property(status, &mut cases);
            count += cases.count;
            let (state, at) = (status.run.state, status.run.elapsed_seconds);
            let describe = |fault| format!("{name}, {state} at {at:.2} s: {fault}");
            first = first.or_else(|| cases.faults.first().map(describe));
        }
        faults.extend(first);
    }
    assert!(count > 0, "no status had a case of this property");
    let (failed, runs) = (faults.len(), RUNS.len());
    assert!(
        failed == 0,
        "{failed} of {runs} runs:\n{}",
        faults.join("\n")
    );
}

fn json(row: &impl Serialize) -> Value {
    serde_json::to_value(row).unwrap()
}

/// Every figure in a row, at any depth. Heat is left out: it is a score, and no sentence's figure.
fn figures(row: &Value) -> Vec<f64> {
    match row {
        Value::Number(number) => Vec::from_iter(number.as_f64()),
        Value::Array(items) => items.iter().flat_map(figures).collect(),
        Value::Object(fields) => {
            let fields = fields.iter().filter(|(name, _)| *name != "heat");
            fields.flat_map(|(_, value)| figures(value)).collect()
        }
        _ => Vec::new(),
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|letter: char| !letter.is_alphanumeric() && !"%.".contains(letter));
    words.map(|word| word.trim_end_matches('.'))
}

/// The shares that a sentence may quote: those of the operators that it mentions or that the verdict
/// names, those of their links, and the part of the run that a phase, or all like it, took.
fn quotable(status: &Status, verdict: &Verdict, text: &str) -> BTreeSet<String> {
    let named = verdict.operators.iter().map(|id| &**id);
    let ids: BTreeSet<_> = words(text).chain(named).collect();
    let operators = status.operators.iter().filter(|it| ids.contains(&*it.id));
    let links = (status.links.iter())
        .filter(|link| ids.contains(&*link.source) || ids.contains(&*link.target));
    let rows = operators.map(json).chain(links.map(json));
    let mut shares: Vec<_> = rows.flat_map(|row| figures(&row)).collect();
    for phase in &status.phases {
        let alike = (status.phases.iter()).filter(|it| {
            (it.kind, &it.operators, &it.links) == (phase.kind, &phase.operators, &phase.links)
        });
        let together = alike.map(|it| it.end_seconds - it.start_seconds).sum();
        let lengths = [phase.end_seconds - phase.start_seconds, together];
        shares.extend(lengths.map(|seconds| seconds / status.run.elapsed_seconds));
    }
    shares.into_iter().map(Some).map(percent).collect()
}

#[test]
fn every_percentage_in_a_verdict_is_a_figure_of_the_tables() {
    check(|status, cases| {
        for verdict in &status.verdicts {
            let evidence = verdict.evidence.iter().map(|evidence| &evidence.text);
            for text in evidence
                .chain([&verdict.text])
                .filter(|text| text.contains('%'))
            {
                let quotable = quotable(status, verdict, text);
                for share in words(text).filter(|word| word.ends_with('%')) {
                    cases.require(quotable.contains(share), || {
                        format!("{share} in \"{text}\"")
                    });
                }
            }
        }
    });
}

/// The figures that a piece of evidence may be: the field that it names, if its row has that field,
/// and else any figure of the row.
fn backing(status: &Status, evidence: &Evidence) -> Vec<f64> {
    let operator = evidence
        .operator
        .as_ref()
        .and_then(|id| status.operator(id));
    let link = (evidence.link.as_ref()).and_then(|it| status.link(&it.source, &it.target, it.port));
    let mut rows = Vec::from_iter(operator.map(json).into_iter().chain(link.map(json)));
    if rows.is_empty() {
        rows = vec![json(&status.cpu), json(&status.run)];
    }
    let fields: Vec<_> = rows
        .iter()
        .filter_map(|row| row.get(&evidence.figure))
        .collect();
    if fields.is_empty() {
        rows.iter().flat_map(figures).collect()
    } else {
        fields.into_iter().flat_map(figures).collect()
    }
}

#[test]
fn every_piece_of_evidence_is_a_figure_of_the_tables() {
    check(|status, cases| {
        for evidence in status.verdicts.iter().flat_map(|verdict| &verdict.evidence) {
            let (backing, value) = (backing(status, evidence), percent(Some(evidence.value)));
            let is_backed = backing.iter().any(|&figure| percent(Some(figure)) == value);
            cases.require(is_backed, || format!("{evidence:?} against {backing:?}"));
        }
    });
}

/// Each suggestion of more workers, with the forecast of that very change.
fn bumps(status: &Status) -> impl Iterator<Item = (&Suggestion, Forecast)> {
    let is_bump = |suggestion: &&Suggestion| suggestion.kind == SuggestionKind::BumpWorkers;
    status.suggestions.iter().filter(is_bump).map(|bump| {
        let mut change = Change::default().workers(bump.operator.clone(), bump.workers.unwrap());
        change.workers.extend(bump.together_with.clone());
        (bump, forecast(status, &change).unwrap())
    })
}

#[test]
fn a_suggestion_gains_what_its_forecast_does() {
    check(|status, cases| {
        for (bump, forecast) in bumps(status) {
            let (suggested, forecast) = (speedups(bump), speedups(&forecast));
            let difference = (suggested.0 - forecast.0).abs() + (suggested.1 - forecast.1).abs();
            cases.require(difference < EPSILON, || {
                format!(
                    "\"{}\" has {suggested:?}, and its forecast {forecast:?}",
                    bump.text
                )
            });
        }
    });
}

#[test]
fn the_verdict_and_the_forecast_name_the_same_next_limit() {
    check(|status, cases| {
        for (bump, forecast) in bumps(status) {
            let names_it = |verdict: &&Verdict| verdict.operators.contains(&bump.operator);
            for verdict in status.verdicts.iter().filter(names_it) {
                let rest = forecast.text.split_once("; then ").map(|parts| parts.1);
                let clause = rest.and_then(|rest| rest.trim_end_matches('.').split(". ").next());
                cases.require(clause.is_some_and(|it| verdict.text.contains(it)), || {
                    format!("\"{}\" against \"{}\"", verdict.text, forecast.text)
                });
            }
        }
    });
}

#[test]
fn no_change_gains_nothing_and_meets_the_reported_bottleneck() {
    check(|status, cases| {
        if status.run.state.has_ended() && status.verdict.kind == VerdictKind::Bottleneck {
            let forecast = forecast(status, &Change::default()).unwrap();
            let (least, most) = speedups(&forecast);
            let is_one = (least - 1.0).abs() < EPSILON && (most - 1.0).abs() < EPSILON;
            let named = [&forecast.limit.operators, &status.verdict.operators];
            let [limit, blamed] = named.map(BTreeSet::from_iter);
            cases.require(is_one && limit == blamed, || {
                format!("{least} to {most} with {limit:?} as the limit, and {blamed:?} blamed")
            });
        }
    });
}

/// The largest factor by which a change multiplies an operator's workers times their speed.
fn added(status: &Status, change: &Change) -> f64 {
    let factors = status.operators.iter().map(|it| {
        let workers = change.workers.get(&it.id).copied().unwrap_or(it.workers);
        f64::from(workers) / f64::from(it.workers) * change.faster.get(&it.id).unwrap_or(&1.0)
    });
    factors.fold(1.0, f64::max)
}

/// More workers, more speed and both for each operator, and more speed for all.
fn changes(status: &Status) -> Vec<Change> {
    let (mut changes, mut all) = (Vec::new(), Change::default());
    for operator in &status.operators {
        let faster = Change::default().faster(operator.id.clone(), 1.5);
        if operator.parallelizable != Some(false) {
            let bases = [Change::default(), faster.clone()];
            changes.extend(bases.map(|it| it.workers(operator.id.clone(), operator.workers + 1)));
        }
        changes.push(faster);
        all = all.faster(operator.id.clone(), 3.0);
    }
    changes.push(all);
    changes
}

#[test]
fn no_gain_exceeds_what_was_added() {
    check(|status, cases| {
        let mut forecasts: Vec<_> = bumps(status).map(|(_, forecast)| forecast).collect();
        if status.run.state.has_ended() {
            forecasts.extend(
                changes(status)
                    .iter()
                    .map(|it| forecast(status, it).unwrap()),
            );
        }
        for forecast in forecasts {
            let ((least, most), added) = (speedups(&forecast), added(status, &forecast.change));
            cases.require(least <= most && most <= added + EPSILON, || {
                format!("{least} to {most} from {added}: \"{}\"", forecast.text)
            });
        }
    });
}

#[test]
fn skew_is_never_said_under_its_threshold() {
    /// Each worker's share is rounded to two decimals.
    const ROUNDING: f64 = 0.005;
    check(|status, cases| {
        let verdicts = status
            .verdicts
            .iter()
            .filter(|it| it.kind == VerdictKind::Skew);
        let hints = status.hints.iter().filter(|it| it.rule == Rule::WorkerSkew);
        let named = verdicts.flat_map(|verdict| &verdict.operators);
        for id in named.chain(hints.map(|hint| &hint.operator)) {
            let busy = &status.operator(id).unwrap().worker_busy;
            let busiest = busy.iter().copied().fold(0.0, f64::max);
            let others = (busy.iter().sum::<f64>() - busiest) / (busy.len() as f64 - 1.0);
            let threshold = Settings::default().skew_ratio * (others - ROUNDING);
            cases.require(busiest + ROUNDING >= threshold, || {
                format!("{id} at {busy:?}")
            });
        }
    });
}

#[test]
fn no_hint_but_idle_heavy_gains_little() {
    check(|status, cases| {
        for hint in status.hints.iter().filter(|it| it.rule != Rule::IdleHeavy) {
            cases.require(hint.gain >= LEAST_GAIN, || {
                format!("{} gains {}: \"{}\"", hint.rule, hint.gain, hint.text)
            });
        }
    });
}

#[test]
fn no_suggestion_gains_nothing_or_is_listed_twice() {
    check(|status, cases| {
        let (mut ids, mut texts, mut bumps) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
        for it in &status.suggestions {
            // Only the gain of a filter can be unknown.
            let gains = match it.speedup {
                Some(speedup) => speedup >= 1.0 + LEAST_GAIN && speedups(it).0 <= speedup,
                None => it.kind == SuggestionKind::InsertFilter,
            };
            cases.require(gains, || format!("no gain: {it:?}"));
            // Two operators that each list the other in `together_with` make one change.
            let is_new_change = it.workers.is_none_or(|workers| {
                let mut change = it.together_with.clone();
                change.insert(it.operator.clone(), workers);
                bumps.insert(change)
            });
            let is_new = ids.insert(&it.id) && texts.insert(&it.text) && is_new_change;
            cases.require(is_new, || format!("twice: {it:?}"));
        }
    });
}
