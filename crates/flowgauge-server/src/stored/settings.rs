//! `/api/settings` and `/api/baseline`: what the user has chosen for the workflow of a run.
//!
//! A workflow is named by one of its runs, so a client cannot make settings for names without end.

use std::collections::VecDeque;
use std::sync::Mutex;

use axum::body::Body;
use axum::http::StatusCode;
use axum::routing::{MethodRouter, get, put};
use axum::{Json, extract::State};
use flowgauge_status::Status;
use flowgauge_store::{UPLOADED_BASELINE, WorkflowSettings};
use serde_json::{Map, Value, json};

use super::transfer::{self, Upload};
use super::{blocking, lookup};
use crate::{App, lock, query::Params, refusal::Refusal};

const BODY_BYTES: usize = 256 << 10;
const REMEMBERED_WORKFLOWS: usize = 256;

/// What a server without a store keeps for as long as it runs.
#[derive(Default)]
pub(super) struct Remembered {
    /// By workflow, the one that was changed last at the back.
    settings: Mutex<VecDeque<(String, WorkflowSettings)>>,
    /// The last upload only, with its workflow, since one can be large.
    baseline: Mutex<Option<(String, Status)>>,
}

pub(crate) fn handlers() -> MethodRouter<App> {
    get(show).put(change)
}

pub(crate) fn baseline() -> MethodRouter<App> {
    put(upload)
}

async fn show(State(app): State<App>, params: Params) -> Result<Json<Value>, Refusal> {
    answer_after(&app, params, |_, _| Ok(())).await
}

async fn change(
    State(app): State<App>,
    params: Params,
    body: Body,
) -> Result<Json<Value>, Refusal> {
    let body = transfer::read(&app, body, BODY_BYTES).await?;
    let changes: Map<String, Value> = serde_json::from_slice(&body).map_err(|cause| {
        let message = format!(
            "the body is not a JSON object of settings (at {}:{})",
            cause.line(),
            cause.column()
        );
        Refusal::new(StatusCode::BAD_REQUEST, message)
    })?;
    answer_after(&app, params, move |app, workflow| {
        write(app, workflow, &changes)
    })
    .await
}

async fn upload(
    State(app): State<App>,
    params: Params,
    body: Body,
) -> Result<Json<Value>, Refusal> {
    let mut upload = Upload::receive(&app, body).await?;
    answer_after(&app, params, move |app, workflow| {
        let report = upload.report()?;
        if let Some(store) = app.stored.store.get() {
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
        let workflow = match app.held(run) {
            Some(held) => held.snapshot.run().name.clone(),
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
    match app.stored.store.get() {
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
    if let Some(store) = app.stored.store.get() {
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
    if let Some(store) = app.stored.store.get() {
        return Ok(store.uploaded_baseline(workflow)?);
    }
    let last = lock(&app.stored.remembered.baseline);
    Ok((last.as_ref()).and_then(|(name, report)| (name == workflow).then(|| report.clone())))
}
