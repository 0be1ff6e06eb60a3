//! Statuses and the server's own meters as Prometheus text.
//!
//! There are series per run, operator and link, and none per worker or channel. What is unknown has
//! no series.

mod families;
mod text;

use std::sync::Arc;

use flowgauge_status::{Snapshot, VerdictKind};

use self::{
    families::Metric,
    text::{Labels, Text},
};
use crate::App;

pub(crate) fn render(app: &App, live: &[Arc<Snapshot>]) -> String {
    let (mut runs, mut operators, mut links) = (Vec::new(), Vec::new(), Vec::new());
    for status in live.iter().map(|snapshot| snapshot.status()) {
        let run = Labels::default()
            .and("workflow", &status.run.name)
            .and("run", &status.run.id);
        operators.extend(
            status
                .operators
                .iter()
                .map(|row| (run.and("operator", &row.id), row)),
        );
        links.extend(status.links.iter().map(|row| {
            let ends = run.and("source", &row.source).and("target", &row.target);
            (ends.and("port", &row.port.to_string()), row)
        }));
        runs.push((run, status));
    }
    let credit: Vec<_> = (links.iter())
        .filter_map(|(labels, link)| Some((labels.and("unit", link.unit?.as_str()), *link)))
        .collect();

    let mut text = Text::default();
    write(&mut text, families::RUN, &runs);
    let help = "1 for the kind of verdict that holds, 0 for the others.";
    let mut verdicts = text.family("flowgauge_run_verdict", "gauge", help);
    for (labels, status) in &runs {
        for &kind in VerdictKind::ALL {
            verdicts.series(
                &labels.and("kind", kind.as_str()),
                f64::from(status.verdict.kind == kind),
            );
        }
    }
    write(&mut text, families::OPERATOR, &operators);
    write(&mut text, families::LINK, &links);
    write(&mut text, families::CREDIT, &credit);
    write_own(&mut text, app, live.len());
    text.finish()
}

/// The format wants all series of a family together, whichever run they belong to.
fn write<Row>(text: &mut Text, metrics: &[Metric<Row>], rows: &[(Labels, &Row)]) {
    for metric in metrics {
        let kind = if metric.name.ends_with("_total") {
            "counter"
        } else {
            "gauge"
        };
        let mut family = text.family(metric.name, kind, metric.help);
        for (labels, row) in rows {
            family.series(labels, (metric.read)(row));
        }
    }
}

fn write_own(text: &mut Text, app: &App, live_runs: usize) {
    let none = Labels::default();
    text.family(
        "flowgauge_live_runs",
        "gauge",
        "Runs that have series here.",
    )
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
