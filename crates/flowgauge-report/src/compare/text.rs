//! A comparison in words and tables.

use std::collections::HashMap;

use flowgauge_status::numbers::{UNKNOWN, count, duration, percent, rate};
use flowgauge_status::{LinkRef, Name};
use flowgauge_status::{RunStatus, State};

use super::model::*;
use crate::report::{Document, Table};

/// The outcome for the whole run, and the operator that has most to do with it.
pub(super) fn summary(comparison: &Comparison) -> String {
    let run = &comparison.run;
    let (figure, unit) = match comparison.basis {
        Basis::Time => (run.seconds, "time"),
        Basis::TimePerRecord => (run.seconds_per_record_finished, "time per record"),
    };
    let (before, after) = (duration(figure.before), duration(figure.after));
    let mut text = match run.trend {
        None => format!("The runs cannot be compared: {}.", why_no_trend(run)),
        Some(Trend::Unchanged) => {
            format!("The run's {unit} is unchanged: {after}, against {before} in the baseline.")
        }
        Some(_) => format!(
            "The run takes {} {unit}: {after}, against {before} in the baseline.",
            more_or_less(run.change)
        ),
    };
    if matches!(run.trend, Some(Trend::Slower | Trend::Faster))
        && let Delta {
            before: before @ Some(_),
            after: after @ Some(_),
            ..
        } = run.records_finished_per_second
    {
        text += &format!(" Throughput went from {} to {}.", rate(before), rate(after));
    }
    text += &comparison.changed_latency();
    text += &changed_workers(comparison);
    let moved = |operator: &OperatorChange| {
        let times = operator.work.expected_and_actual(comparison.basis);
        times.map_or(0.0, |(expected, actual)| (actual - expected).abs())
    };
    let is_telling = |operator: &&OperatorChange| {
        matches!(operator.trend, Some(Trend::Slower | Trend::Faster))
            && (operator.trend == run.trend || run.trend == Some(Trend::Unchanged))
    };
    let telling = comparison.operators.iter().filter(is_telling);
    if let Some(operator) = telling.max_by(|a, b| moved(a).total_cmp(&moved(b))) {
        let change = more_or_less(operator.change);
        text += &format!(" {} changed most, and takes {change}.", operator.name);
    }
    text
}

/// Why the runs as a whole have no trend.
pub(super) fn why_no_trend(run: &RunChange) -> &'static str {
    let Delta { before, after, .. } = run.records_finished;
    match (before, after) {
        _ if run.is_held_back => {
            "one has not completed, and has delivered less of what it read than the other"
        }
        (None, _) | (_, None) => "one has not completed, and records are not counted",
        (Some(0), _) | (_, Some(0)) => "one has finished no record",
        _ => "one has finished too few records",
    }
}

/// A sentence on the operators whose number of workers has changed, or nothing.
fn changed_workers(comparison: &Comparison) -> String {
    const NAMED: usize = 3;
    let mut changed = comparison.operators.iter().filter_map(|operator| {
        let (before, after) = operator.workers.before.zip(operator.workers.after)?;
        (before != after).then_some((&operator.name, before, after))
    });
    let mut parts: Vec<String> = (changed.by_ref().take(NAMED))
        .map(|(name, before, after)| format!("{name} {before} → {after}"))
        .collect();
    match changed.count() {
        _ if parts.is_empty() => return String::new(),
        0 => {}
        others => parts.push(format!("and {others} more")),
    }
    format!(" Workers: {}.", parts.join(", "))
}

fn more_or_less(change: Option<f64>) -> String {
    match change {
        // "100% less" would be no time at all.
        Some(..=-0.995) => "over 99% less".to_owned(),
        Some(change @ ..0.0) => format!("{} less", percent(Some(-change))),
        Some(change) => format!("{} more", percent(Some(change))),
        None => "more".to_owned(),
    }
}

pub(super) fn notes(comparison: &Comparison, [baseline, current]: [&RunStatus; 2]) -> Vec<String> {
    let mut notes = Vec::new();
    let records = comparison.run.records_finished;
    if comparison.basis == Basis::TimePerRecord && records.after != records.before {
        notes.push(format!(
            "The runs differ in size ({} records finished, against {} in the baseline), so time per \
             record is compared.",
            count(records.after),
            count(records.before)
        ));
    } else if comparison.basis == Basis::Time && records.before.and(records.after).is_none() {
        notes.push(
            "The size of a run is unknown, so time is compared as though they were equal.".into(),
        );
    }
    if baseline.id == current.id && !current.id.is_empty() {
        notes.push("The baseline is the same run.".to_owned());
    }
    if baseline.name != current.name {
        notes.push(format!(
            "These are runs of different workflows: {} and, as the baseline, {}.",
            current.name, baseline.name
        ));
    }
    if !comparison.shares_an_operator() {
        notes.push("No operator has the same id in both runs.".to_owned());
    }
    for (which, run) in [("The baseline", baseline), ("The run", current)] {
        if !matches!(run.state, State::Completed | State::Unknown) {
            notes.push(format!(
                "{which} has not completed: its state is {}.",
                run.state
            ));
        }
        if !run.covers_whole_run() {
            notes.push(format!(
                "{which} is a live status, so its link pressure and latency are left out."
            ));
        }
    }
    notes
}

impl Comparison {
    pub(super) fn shares_an_operator(&self) -> bool {
        (self.operators.iter()).any(|operator| operator.presence == Presence::Matched)
    }

    /// The comparison for people: the outcome, then the run, its operators and its links.
    pub fn document(&self) -> Document {
        let mut document = Document::default();
        document.lead(&self.text);
        document.list(None, self.notes.iter().cloned());
        document.table("Run", self.run_table());
        document.table("Operators", self.operator_table());
        document.table("Links", self.link_table());
        document
    }

    fn run_table(&self) -> Table {
        fn row<T: Copy>(name: &str, delta: Delta<T>, show: fn(Option<T>) -> String) -> [String; 4] {
            [
                name.to_owned(),
                show(delta.before),
                show(delta.after),
                signed(delta.change),
            ]
        }
        let mut table = Table::new(["Figure", ">Baseline", ">Current", ">Change"]);
        table.push(["Id", &self.baseline.id, &self.current.id].map(str::to_owned));
        table.push(row("Time", self.run.seconds, duration));
        table.push(row("Records read", self.run.records_read, count));
        table.push(row("Records finished", self.run.records_finished, count));
        table.push(row(
            "Throughput",
            self.run.records_finished_per_second,
            rate,
        ));
        table.push(row(
            "Time per record",
            self.run.seconds_per_record_finished,
            duration,
        ));
        for (name, delta) in [
            ("Median latency", self.run.latency.p50_seconds),
            ("p99 latency", self.run.latency.p99_seconds),
            ("Estimated latency", self.run.estimated_latency_seconds),
        ] {
            if delta.before.or(delta.after).is_some() {
                table.push(row(name, delta, duration));
            }
        }
        table
    }

    fn operator_table(&self) -> Table {
        let mut table = Table::new([
            "Operator",
            "Outcome",
            ">Change",
            ">Workers",
            ">Time",
            ">Per record",
            ">In",
            ">Out",
            ">Throughput",
        ]);
        for operator in &self.operators {
            let trend = operator.trend.map(|trend| match trend {
                Trend::Slower => "slower",
                Trend::Faster => "faster",
                Trend::Unchanged => "unchanged",
            });
            let presence = operator.presence;
            table.push([
                format!(
                    "{}{}",
                    operator.name,
                    if operator.hot { " (hot)" } else { "" }
                ),
                outcome(presence, trend),
                signed(operator.change),
                both(operator.workers, presence, count),
                both(operator.seconds, presence, duration),
                both(operator.seconds_per_record_read, presence, duration),
                both(operator.records_in, presence, count),
                both(operator.records_out, presence, count),
                both(operator.records_finished_per_second, presence, rate),
            ]);
        }
        table
    }

    fn link_table(&self) -> Table {
        let mut waits = self.links.iter().map(|link| link.queue_wait.p50_seconds);
        let is_timed = waits.any(|wait| wait.before.or(wait.after).is_some());
        let headings = [
            "Link",
            "Pressure",
            ">Blocked",
            ">Utilization",
            ">Median wait",
            ">p99 wait",
        ];
        let mut table = Table::new(headings.into_iter().take(if is_timed { 6 } else { 4 }));
        let names: HashMap<_, _> = (self.operators.iter().map(|it| (&it.id, &it.name))).collect();
        let name = |id: &Name| Name::clone(names.get(id).unwrap_or(&id));
        for link in &self.links {
            let LinkRef {
                source,
                target,
                port,
                ..
            } = &link.link;
            let trend = link.trend.map(|trend| match trend {
                PressureTrend::Higher => "higher",
                PressureTrend::Lower => "lower",
                PressureTrend::Unchanged => "unchanged",
            });
            table.push([
                LinkRef::new(name(source), name(target), *port).to_string(),
                outcome(link.presence, trend),
                both(link.blocked, link.presence, percent),
                both(link.utilization, link.presence, percent),
                both(link.queue_wait.p50_seconds, link.presence, duration),
                both(link.queue_wait.p99_seconds, link.presence, duration),
            ]);
        }
        table
    }
}

fn outcome(presence: Presence, trend: Option<&str>) -> String {
    let outcome = match presence {
        Presence::New => "new",
        Presence::Removed => "removed",
        Presence::Matched => trend.unwrap_or("unknown"),
    };
    outcome.to_owned()
}

fn signed(change: Option<f64>) -> String {
    change.map_or(UNKNOWN.to_owned(), |change| {
        format!("{:+.1}%", change * 100.0)
    })
}

/// `before → after`, or one figure if there is just one to show.
fn both<T: Copy>(delta: Delta<T>, presence: Presence, show: fn(Option<T>) -> String) -> String {
    let (before, after) = (show(delta.before), show(delta.after));
    match presence {
        Presence::Removed => before,
        Presence::Matched if before != after => format!("{before} → {after}"),
        _ => after,
    }
}
