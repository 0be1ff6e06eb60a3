//! `/api/report`: a run's report, to download.

use axum::response::Response;
use flowgauge_report::report::Format;

use super::transfer;
use crate::find::{blocking, lookup};
use crate::{App, query::Params, refusal::Refusal};

pub(super) async fn handle(app: App, params: Params) -> Result<Response, Refusal> {
    let format: Format = (params.get("format").unwrap_or("json").parse())
        .map_err(|message: String| Refusal::bad_request(message))?;
    blocking(&app, move |app| {
        let report = lookup::report(app, params.get("run"))?;
        let (name, body) = (
            [&*report.run.name, &*report.run.id],
            format.render_all(&report),
        );
        Ok(transfer::download(
            &name,
            format.extension(),
            format.media_type(),
            body.into(),
        ))
    })
    .await
}
