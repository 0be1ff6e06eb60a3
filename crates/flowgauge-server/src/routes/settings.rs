//! `/api/settings` and `/api/baseline`: what the user has chosen for the workflow of a run.
//!
//! A workflow is named by one of its runs, so a client cannot make settings for names without end.

use std::collections::VecDeque;

use axum::Json;
use axum::body::Body;
use axum::routing::{MethodRouter, get, put};
use flowgauge_status::Status;
use flowgauge_store::{UPLOADED_BASELINE, WorkflowSettings};
use serde_json::{Map, Value, json};

use super::transfer::{self, Upload};
use crate::find::{blocking, lookup};
use crate::{
    App, lock,
    query::Params,
    refusal::{Refusal, excerpt},
};

const BODY_BYTES: usize = 256 << 10;
const REMEMBERED_WORKFLOWS: usize = 256;

pub(super) fn handlers() -> MethodRouter<App> {
    get(show).put(change)
}

pub(super) fn baseline() -> MethodRouter<App> {
    put(upload)
}

async fn show(app: App, params: Params) -> Result<Json<Value>, Refusal> {
    answer_after(&app, params, |_, _| Ok(())).await
}

async fn change(app: App, params: Params, body: Body) -> Result<Json<Value>, Refusal> {
    let body = transfer::read(&app, body, BODY_BYTES).await?;
    let changes: Map<String, Value> = serde_json::from_slice(&body).map_err(|cause| {
        let message = format!(
            "the body is not a JSON object of settings (at {}:{})",
            cause.line(),
            cause.column()
        );
        Refusal::bad_request(message)
    })?;
    answer_after(&app, params, move |app, workflow| {
        if let Some(Value::String(baseline)) = changes.get("baseline") {
            check_baseline(app, workflow, baseline)?;
        }
        write(app, workflow, &changes)
    })
    .await
}

/// A new baseline must exist and be named by its whole id, since the store's size limit spares it
/// by that id. The current baseline passes even if its run is gone, so that a client can send back
/// the settings that it was given.
fn check_baseline(app: &App, workflow: &str, baseline: &str) -> Result<(), Refusal> {
    if read(app, workflow).0.baseline.as_deref() == Some(baseline) {
        return Ok(());
    }
    if baseline == UPLOADED_BASELINE {
        let message = "no baseline has been uploaded for the workflow: PUT one to /api/baseline";
        let uploaded = uploaded_baseline(app, workflow)?;
        return uploaded.map(drop).ok_or(Refusal::bad_request(message));
    }
    if app.in_hub(Some(baseline)).is_some() || app.store_with(baseline).is_ok() {
        return Ok(());
    }
    Err(Refusal::bad_request(format!(
        "`baseline` is {}, and there is no such run: give a whole id from /api/runs",
        excerpt(baseline)
    )))
}

async fn upload(app: App, params: Params, body: Body) -> Result<Json<Value>, Refusal> {
    let (mut upload, _waiting) = Upload::receive(&app, body).await?;
    answer_after(&app, params, move |app, workflow| {
        let report = upload.report(app)?;
        if let Some(store) = app.store() {
            return Ok(store.upload_baseline(workflow, &report)?);
        }
        *lock(&app.stored.remembered.baseline) = Some((workflow.to_owned(), report));
        let choice = Map::from_iter([("baseline".to_owned(), UPLOADED_BASELINE.into())]);
        write(app, workflow, &choice)
    })
    .await
}

/// Does something to the workflow of the request's run, and answers with its settings.
async fn answer_after(
    app: &App,
    params: Params,
    work: impl FnOnce(&App, &str) -> Result<(), Refusal> + Send + 'static,
) -> Result<Json<Value>, Refusal> {
    blocking(app, move |app| {
        let run = params.get("run");
        let workflow = match app.in_hub(run) {
            Some(in_hub) => in_hub.snapshot.run().name.clone(),
            None => lookup::with_replay(app, run, |replay| Ok(replay.info().name.clone()))?,
        };
        work(app, &workflow)?;
        let (settings, warnings) = read(app, &workflow);
        Ok(Json(
            json!({ "workflow": workflow, "settings": settings, "warnings": warnings }),
        ))
    })
    .await
}

pub(super) fn read(app: &App, workflow: &str) -> (WorkflowSettings, Vec<String>) {
    match app.store() {
        Some(store) => store.settings(workflow),
        None => (
            recall(&lock(&app.stored.remembered.settings), workflow),
            Vec::new(),
        ),
    }
}

fn recall(remembered: &VecDeque<(String, WorkflowSettings)>, workflow: &str) -> WorkflowSettings {
    let found = remembered.iter().find(|(name, _)| name == workflow);
    found
        .map(|(_, settings)| settings.clone())
        .unwrap_or_default()
}

fn write(app: &App, workflow: &str, changes: &Map<String, Value>) -> Result<(), Refusal> {
    if let Some(store) = app.store() {
        return Ok(store.change_settings(workflow, changes)?);
    }
    let mut remembered = lock(&app.stored.remembered.settings);
    let changed = recall(&remembered, workflow).changed(changes)?;
    remembered.retain(|(name, _)| name != workflow);
    remembered.push_back((workflow.to_owned(), changed));
    if remembered.len() > REMEMBERED_WORKFLOWS {
        remembered.pop_front();
    }
    Ok(())
}

pub(super) fn uploaded_baseline(app: &App, workflow: &str) -> Result<Option<Status>, Refusal> {
    app.caller.require_owner()?;
    if let Some(store) = app.store() {
        return Ok(store.uploaded_baseline(workflow)?);
    }
    let last = lock(&app.stored.remembered.baseline);
    Ok((last.as_ref()).and_then(|(name, report)| (name == workflow).then(|| report.clone())))
}
