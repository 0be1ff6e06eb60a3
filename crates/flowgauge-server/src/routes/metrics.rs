//! `/metrics`: every live run, or the one that `?run=` names, and the server itself.

use std::sync::Arc;

use axum::{http::header, response::IntoResponse};

use crate::{App, prometheus, query::Params, refusal::Refusal};

pub(super) async fn handle(app: App, params: Params) -> Result<impl IntoResponse, Refusal> {
    let mut snapshots = match params.get("run") {
        Some(_) => vec![Arc::clone(&app.find(&params).await?.snapshot)],
        None => app.hub.snapshots(),
    };
    snapshots.retain(|snapshot| !snapshot.has_ended());
    let text = prometheus::render(&app, &snapshots);
    Ok((
        [(
            header::CONTENT_TYPE,
            "text/plain; version=0.0.4; charset=utf-8",
        )],
        text,
    ))
}
