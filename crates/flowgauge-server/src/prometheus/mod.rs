//! Runs and the server's own meters as Prometheus text.
//!
//! There are series per workflow, operator and link, and none per worker or channel. Only
//! `flowgauge_run_info` names a run. What is unknown has no series.

mod counters;
mod gauges;
mod ledger;
mod subject;
mod text;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
    time::SystemTime,
};

use flowgauge_status::{Name, Snapshot, Status, VerdictKind};

use self::{
    counters::Counter,
    gauges::Gauge,
    ledger::{ENDS, Rows},
    subject::Subject,
    text::Labels,
};
pub(crate) use self::{ledger::Ledger, text::Text};
use crate::meters::Meters;

/// How many of a verdict's operators get a series.
const OPERATORS_NAMED: usize = 8;

/// The counters of every workflow.
pub(crate) fn write_workflows(text: &mut Text, ledger: &Ledger) {
    write_ends(text, ledger);
    let workflows = ledger.workflows.iter();
    write_counters(text, workflows.map(|(name, kept)| (name, &kept.rows)));
}

/// The counters of one run, as if its workflow had no other. Says whether the ledger has that run.
pub(crate) fn write_run(text: &mut Text, ledger: &Ledger, run: &Snapshot) -> bool {
    let about = &run.status().run;
    (ledger.runs.get(&about.id))
        .map(|counted| write_counters(text, [(&about.name, &counted.rows)].into_iter()))
        .is_some()
}

/// Adds the gauges of the live runs, and the server's own series.
pub(crate) fn finish(
    mut text: Text,
    live: &[Arc<Snapshot>],
    meters: &Meters,
    websockets: usize,
) -> String {
    let statuses: Vec<_> = live.iter().map(|snapshot| snapshot.status()).collect();
    write_live(&mut text, &statuses);
    write_own(&mut text, meters, live.len(), websockets);
    text.finish()
}

fn write_ends(text: &mut Text, ledger: &Ledger) {
    let mut ends = Vec::new();
    for (name, workflow) in &ledger.workflows {
        let labels = Subject::Run.labels(name);
        ends.extend(
            ENDS.map(|end| labels.and("state", end.as_str()))
                .into_iter()
                .zip(workflow.ends),
        );
    }
    let mut runs = text.family("flowgauge_runs_total", "counter", "Runs that have ended.");
    for (labels, (count, _)) in &ends {
        runs.series(labels, *count as f64);
    }
    let help = "When a run last ended in this state, in seconds since 1970.";
    let mut times = text.family("flowgauge_run_ended_timestamp_seconds", "gauge", help);
    for (labels, (_, last)) in &ends {
        let since = last.and_then(|last| last.duration_since(SystemTime::UNIX_EPOCH).ok());
        times.series(labels, since.map(|since| since.as_secs_f64()));
    }
}

fn write_counters<'a>(text: &mut Text, workflows: impl Iterator<Item = (&'a Name, &'a Rows)>) {
    let (mut runs, mut operators, mut links) = (Vec::new(), Vec::new(), Vec::new());
    for (workflow, rows) in workflows {
        for (subject, row) in rows {
            let list = match subject {
                Subject::Run => &mut runs,
                Subject::Operator(_) => &mut operators,
                Subject::Link(_) => &mut links,
            };
            list.push((subject.labels(workflow), row));
        }
    }
    write_totals(text, counters::RUN, &runs);
    write_totals(text, counters::OPERATOR, &operators);
    write_totals(text, counters::LINK, &links);
}

/// The format wants all series of a family together, whichever workflow they belong to.
fn write_totals<Read>(
    text: &mut Text,
    counters: &[Counter<Read>],
    rows: &[(Labels, &ledger::Row)],
) {
    let numbered: Vec<_> = counters.iter().enumerate().collect();
    for members in numbered.chunk_by(|(_, first), (_, second)| first.name == second.name) {
        let (_, first) = members[0];
        let mut family = text.family(first.name, "counter", first.help);
        for (labels, row) in rows {
            for &(position, counter) in members {
                match counter.label {
                    Some((name, value)) => {
                        family.series(&labels.and(name, value), row.value(position))
                    }
                    None => family.series(labels, row.value(position)),
                }
            }
        }
    }
}

/// For each set of labels, the rows of the live runs that have it.
type Groups<'a, Row> = BTreeMap<Labels, Vec<&'a Row>>;

fn write_live(text: &mut Text, statuses: &[&Status]) {
    let (mut runs, mut operators) = (Groups::new(), Groups::new());
    let (mut links, mut credit) = (Groups::new(), Groups::new());
    let mut info = text.family("flowgauge_run_info", "gauge", "1 for each live run.");
    for &status in statuses {
        let workflow = &status.run.name;
        let labels = Subject::Run.labels(workflow);
        info.series(&labels.and("run", &status.run.id), 1.0);
        runs.entry(labels).or_default().push(status);
        for row in &status.operators {
            let labels = Subject::Operator(row.id.clone()).labels(workflow);
            operators.entry(labels).or_default().push(row);
        }
        for row in &status.links {
            let labels = Subject::Link(row.to_ref()).labels(workflow);
            if let Some(unit) = row.unit {
                credit
                    .entry(labels.and("unit", unit.as_str()))
                    .or_default()
                    .push(row);
            }
            links.entry(labels).or_default().push(row);
        }
    }
    write_gauges(text, gauges::RUN, &runs);
    write_verdicts(text, &runs);
    write_gauges(text, gauges::OPERATOR, &operators);
    write_gauges(text, gauges::LINK, &links);
    write_gauges(text, gauges::CREDIT, &credit);
}

fn write_gauges<Row>(text: &mut Text, gauges: &[Gauge<Row>], groups: &Groups<'_, Row>) {
    for gauge in gauges {
        let mut family = text.family(gauge.name, "gauge", gauge.help);
        for (labels, rows) in groups {
            family.series(labels, gauge.value(rows));
        }
    }
}

fn write_verdicts(text: &mut Text, workflows: &Groups<'_, Status>) {
    let help =
        "1 for the kind of verdict that holds and each operator that it names, 0 for other kinds.";
    let mut family = text.family("flowgauge_run_verdict", "gauge", help);
    for (labels, runs) in workflows {
        for &kind in VerdictKind::ALL {
            let labels = labels.and("kind", kind.as_str());
            let verdicts = runs.iter().map(|status| &status.verdict);
            let holding: Vec<_> = verdicts.filter(|verdict| verdict.kind == kind).collect();
            let named: BTreeSet<_> = (holding.iter())
                .flat_map(|verdict| verdict.operators.iter().take(OPERATORS_NAMED))
                .collect();
            if named.is_empty() {
                family.series(&labels, f64::from(!holding.is_empty()));
            }
            for operator in named {
                family.series(&labels.and("operator", operator), 1.0);
            }
        }
    }
}

fn write_own(text: &mut Text, meters: &Meters, live_runs: usize, websockets: usize) {
    let none = Labels::default();
    text.family("flowgauge_live_runs", "gauge", "Runs that are live.")
        .series(&none, live_runs as f64);
    text.family(
        "flowgauge_sampler_tick_seconds",
        "histogram",
        "Time that a sampler tick takes.",
    )
    .histogram(&none, &meters.sampler_ticks);
    text.family("flowgauge_server_websockets", "gauge", "Open websockets.")
        .series(&none, websockets as f64);

    let help = "Time to answer a request, or to accept a websocket.";
    let mut times = text.family("flowgauge_server_request_seconds", "histogram", help);
    for (path, histogram) in meters.routes() {
        times.histogram(&none.and("route", path), &histogram);
    }
    let help = "Requests and clients that were turned away.";
    let mut refusals = text.family("flowgauge_server_refusals_total", "counter", help);
    for (reason, count) in meters.refusals() {
        refusals.series(&none.and("reason", reason), count as f64);
    }
}
