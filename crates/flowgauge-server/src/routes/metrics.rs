//! `/metrics`: every workflow, or the run that `?run=` names, and the server itself.

use std::sync::Arc;

use axum::{http::header, response::IntoResponse};

use crate::{App, prometheus, query::Params, refusal::Refusal};

pub(super) async fn handle(app: App, params: Params) -> Result<impl IntoResponse, Refusal> {
    let text = match params.get("run") {
        Some(_) => prometheus::render_run(&app, Arc::clone(&app.find(&params).await?.snapshot)),
        None => prometheus::render_all(&app),
    };
    Ok((
        [(
            header::CONTENT_TYPE,
            "text/plain; version=0.0.4; charset=utf-8",
        )],
        text,
    ))
}
