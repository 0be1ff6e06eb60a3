//! `/metrics`: every workflow, or the run that `?run=` names, and the server itself.

use std::sync::Arc;

use axum::{http::header, response::IntoResponse};
use flowgauge_status::Snapshot;

use crate::{
    App,
    prometheus::{self, Ledger, Text},
    query::Params,
    refusal::Refusal,
};

pub(super) async fn handle(app: App, params: Params) -> Result<impl IntoResponse, Refusal> {
    let mut text = Text::default();
    let live = match params.get("run") {
        Some(_) => write_run(&mut text, &app, &app.find(&params).await?.snapshot),
        None => (app.hub).read_ledger(|ledger| prometheus::write_workflows(&mut text, ledger)),
    };
    let text = prometheus::finish(text, &live, &app.meters, app.sockets.count());
    Ok((
        [(
            header::CONTENT_TYPE,
            "text/plain; version=0.0.4; charset=utf-8",
        )],
        text,
    ))
}

/// Returns the run if it is live. One that has ended has no series.
fn write_run(text: &mut Text, app: &App, run: &Arc<Snapshot>) -> Vec<Arc<Snapshot>> {
    if run.has_ended() {
        return Vec::new();
    }
    let mut is_in_hub = false;
    (app.hub).read_ledger(|ledger| is_in_hub = prometheus::write_run(text, ledger, run));
    if !is_in_hub {
        // Another process is writing it to the store.
        let mut ledger = Ledger::default();
        ledger.count(run);
        prometheus::write_run(text, &ledger, run);
    }
    vec![Arc::clone(run)]
}
