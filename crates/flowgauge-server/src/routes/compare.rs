//! `/api/compare`: a run against a baseline, which is stored, was uploaded, or comes with the request.

use axum::Json;
use axum::body::Body;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, get};
use flowgauge_report::compare::compare;
use flowgauge_status::Status;
use flowgauge_store::UPLOADED_BASELINE;

use super::settings;
use super::transfer::Upload;
use crate::find::{blocking, lookup};
use crate::{App, query::Params, refusal::Refusal};

const LATEST: &str = "latest";

pub(super) fn handlers() -> MethodRouter<App> {
    get(with_named).post(with_upload)
}

async fn with_named(app: App, params: Params) -> Result<Response, Refusal> {
    blocking(&app, move |app| {
        let run = params.get("run");
        let current = lookup::report(app, run)?;
        let baseline = baseline(app, &current.run.name, params.get("baseline"))?;
        let current = match run {
            Some(LATEST) if baseline.run.name != current.run.name => {
                beside(app, run, &baseline.run.name)?
            }
            _ => current,
        };
        Ok(Json(compare(&baseline, &current)).into_response())
    })
    .await
}

async fn with_upload(app: App, params: Params, body: Body) -> Result<Response, Refusal> {
    let (mut upload, _waiting) = Upload::receive(&app, body).await?;
    blocking(&app, move |app| {
        let baseline = upload.report(app)?;
        let current = beside(app, params.get("run"), &baseline.run.name)?;
        Ok(Json(compare(&baseline, &current)).into_response())
    })
    .await
}

/// The baseline that is `named`, or else the one in the workflow's settings.
fn baseline(app: &App, workflow: &str, named: Option<&str>) -> Result<Status, Refusal> {
    let missing = |message| Refusal::new(StatusCode::NOT_FOUND, message);
    let chosen = (named.map(str::to_owned))
        .or_else(|| settings::read(app, workflow).0.baseline)
        .ok_or_else(|| missing("the workflow has no baseline: name one with `baseline`"))?;
    if chosen != UPLOADED_BASELINE {
        return beside(app, Some(&chosen), workflow);
    }
    settings::uploaded_baseline(app, workflow)?
        .ok_or_else(|| missing("no baseline has been uploaded for the workflow"))
}

/// A run to compare with one of `workflow`. `latest` is then the latest run of that workflow.
fn beside(app: &App, run: Option<&str>, workflow: &str) -> Result<Status, Refusal> {
    if run != Some(LATEST) || workflow.is_empty() {
        return lookup::report(app, run);
    }
    lookup::report(app, Some(&app.latest_stored_of(workflow)?))
}
