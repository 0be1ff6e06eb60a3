//! `/api/apply`: whether the engine takes suggestions for a run, and passing one to it.

use std::time::Duration;

use axum::{
    Json,
    extract::{DefaultBodyLimit, rejection::JsonRejection},
    http::StatusCode,
    routing::{MethodRouter, get},
};
use flowgauge_status::{Suggestion, SuggestionKind};
use serde_json::{Value, json};

use crate::{App, find::blocking, query::Params, refusal::Refusal};

const BODY_BYTES: usize = 256 * 1024;
/// How long the answer waits for a new run's first sample, so that the client can open the run.
const FIRST_SAMPLE: Duration = Duration::from_secs(2);

pub(super) fn handlers() -> MethodRouter<App> {
    get(available)
        .post(apply)
        .layer(DefaultBodyLimit::max(BODY_BYTES))
}

async fn available(app: App, params: Params) -> Result<Json<Value>, Refusal> {
    let run = app.find(&params).await?;
    let available = app.handlers.can_apply(&run.snapshot.run().id)
        && blocking(&app, |app| Ok(app.caller.is_owner())).await?;
    let mut answer = json!({ "available": available });
    if available && let Some(operators) = app.handlers.only_workers_of(&run.snapshot.run().id) {
        answer["onlyWorkersOf"] = json!(*operators);
    }
    Ok(Json(answer))
}

async fn apply(
    app: App,
    params: Params,
    body: Result<Json<Suggestion>, JsonRejection>,
) -> Result<Json<Value>, Refusal> {
    let run = app.find(&params).await?;
    let Json(suggestion) = body.map_err(|rejection| match rejection.status() {
        StatusCode::PAYLOAD_TOO_LARGE => Refusal::too_large(BODY_BYTES),
        _ => bad_request(&rejection.body_text()),
    })?;
    check(&suggestion).map_err(bad_request)?;
    let started = app
        .handlers
        .apply(&run.snapshot.run().id, suggestion)
        .await?;
    if let Some(id) = &started {
        let mut published = app.hub.subscribe();
        let sampled =
            async { while app.hub.latest(id).is_none() && published.changed().await.is_ok() {} };
        drop(tokio::time::timeout(FIRST_SAMPLE, sampled).await);
    }
    Ok(Json(json!({ "run": started })))
}

/// Only the form is checked. What is sensible for an operator is for the engine to say.
fn check(suggestion: &Suggestion) -> Result<(), &'static str> {
    let mut counts = suggestion
        .together_with
        .values()
        .copied()
        .chain([suggestion.workers.unwrap_or(0)]);
    match suggestion.kind {
        SuggestionKind::RaiseSlots | SuggestionKind::Other => {
            Err("`kind` must be BUMP_WORKERS or INSERT_FILTER")
        }
        _ if suggestion.operator.is_empty() => Err("`operator` is missing"),
        SuggestionKind::BumpWorkers if counts.any(|workers| workers == 0) => {
            Err("`workers` must be 1 or more")
        }
        SuggestionKind::InsertFilter if suggestion.link.is_none() => Err("`link` is missing"),
        _ => Ok(()),
    }
}

fn bad_request(cause: &str) -> Refusal {
    Refusal::bad_request(format!("that is not a suggestion: {cause}"))
}
