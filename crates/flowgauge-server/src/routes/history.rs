//! `/api/history`: one operator's or link's figures over the run, for charts.

use axum::Json;
use flowgauge_status::LinkRef;
use flowgauge_store::{History, Subject};

use crate::find::{blocking, lookup};
use crate::{App, find, query::Params, refusal::Refusal};

const DEFAULT_POINTS: usize = 300;

pub(super) async fn handle(app: App, params: Params) -> Result<Json<History>, Refusal> {
    let subject = subject(&params)?;
    let points = params
        .number("points", "a whole number")?
        .unwrap_or(DEFAULT_POINTS);
    let snapshot = lookup::snapshot(&app, params.get("run"), None).await?;
    find::require(&subject, snapshot.status())?;
    blocking(&app, move |app| {
        let id = &snapshot.run().id;
        if app.store_with(id).is_err() {
            return Ok(Json(History::empty(&subject)));
        }
        lookup::with_replay(app, Some(id), |replay| replay.history(&subject, points)).map(Json)
    })
    .await
}

fn subject(params: &Params) -> Result<Subject, Refusal> {
    match (
        params.get("operator"),
        params.get("source"),
        params.get("target"),
    ) {
        (Some(id), None, None) => Ok(Subject::Operator(id.to_owned())),
        (None, Some(source), Some(target)) => {
            let port = params.number("port", "a whole number")?.unwrap_or(0);
            Ok(Subject::Link(LinkRef::new(source, target, port)))
        }
        _ => {
            let message = "name either an `operator`, or a link by `source`, `target` and `port`";
            Err(Refusal::bad_request(message))
        }
    }
}
