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

pub(crate) use self::ledger::Ledger;
use self::{
    counters::Counter,
    gauges::Gauge,
    ledger::{ENDS, Rows},
    subject::Subject,
    text::{Labels, Text},
};
use crate::App;

/// How many of a verdict's operators get a series.
const OPERATORS_NAMED: usize = 8;

/// Every workflow that the server knows.
pub(crate) fn render_all(app: &App) -> String {
    let mut text = Text::default();
    let live = app.hub.read_ledger(|ledger| {
        write_ends(&mut text, ledger);
        let workflows = ledger.workflows.iter();
        write_counters(&mut text, workflows.map(|(name, kept)| (name, &kept.rows)));
    });
    finish(text, app, &live)
}

/// One run, as if its workflow had no other. A run that has ended has no series.
pub(crate) fn render_run(app: &App, run: Arc<Snapshot>) -> String {
    let mut text = Text::default();
    if run.has_ended() {
        return finish(text, app, &[]);
    }
    let about = &run.status().run;
    let mut write = |ledger: &Ledger| {
        let counted = ledger.runs.get(&about.id)?;
        write_counters(&mut text, [(&about.name, &counted.rows)].into_iter());
        Some(())
    };
    let mut written = None;
    app.hub.read_ledger(|ledger| written = write(ledger));
    if written.is_none() {
        // The run is not in the hub: another process is writing it to the store.
        let mut ledger = Ledger::default();
        ledger.count(&run);
        write(&ledger);
    }
    finish(text, app, &[run])
}

fn finish(mut text: Text, app: &App, live: &[Arc<Snapshot>]) -> String {
    let statuses: Vec<_> = live.iter().map(|snapshot| snapshot.status()).collect();
    write_live(&mut text, &statuses);
    write_own(&mut text, app, live.len());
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

fn write_own(text: &mut Text, app: &App, live_runs: usize) {
    let none = Labels::default();
    text.family("flowgauge_live_runs", "gauge", "Runs that are live.")
        .series(&none, live_runs as f64);
    text.family(
        "flowgauge_sampler_tick_seconds",
        "histogram",
        "Time that a sampler tick takes.",
    )
    .histogram(&none, &app.meters.sampler_ticks);
    text.family("flowgauge_server_websockets", "gauge", "Open websockets.")
        .series(&none, app.sockets.count() as f64);

    let help = "Time to answer a request, or to accept a websocket.";
    let mut times = text.family("flowgauge_server_request_seconds", "histogram", help);
    for (path, histogram) in app.meters.routes() {
        times.histogram(&none.and("route", path), &histogram);
    }
    let help = "Requests and clients that were turned away.";
    let mut refusals = text.family("flowgauge_server_refusals_total", "counter", help);
    for (reason, count) in app.meters.refusals() {
        refusals.series(&none.and("reason", reason), count as f64);
    }
}
