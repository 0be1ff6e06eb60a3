//! `/api/status`: the current window, or the report once the run has ended.

use axum::{http::header, response::IntoResponse};

use crate::{App, query::Params, refusal::Refusal};

pub(super) async fn handle(app: App, params: Params) -> Result<impl IntoResponse, Refusal> {
    let json = app.find(&params).await?.snapshot.status_json();
    Ok(([(header::CONTENT_TYPE, "application/json")], json))
}
