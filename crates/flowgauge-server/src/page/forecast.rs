//! `GET /api/forecast?operator=ID&workers=N`, or `slots=N`, with optional `run` and `at` (seconds).

use std::num::NonZeroU32;

use axum::{Json, http::StatusCode};
use flowgauge_status::{Change, forecast, words::is_no_gain};
use serde_json::{Value, json};

use crate::{App, find::blocking, query::Params, refusal::Refusal};

pub(crate) async fn handle(app: App, params: Params) -> Result<Json<Value>, Refusal> {
    let count = |name| params.number::<NonZeroU32>(name, "1 or more");
    let change = match (params.get("operator"), count("workers")?, count("slots")?) {
        (Some(operator), Some(workers), None) => Change::default().workers(operator, workers.get()),
        (Some(operator), None, Some(slots)) => Change::default().slots(operator, slots.get()),
        _ => {
            let message = "name the change, as in ?operator=score&workers=4";
            return Err(Refusal::bad_request(message));
        }
    };
    let run = app.find(&params).await?;
    blocking(&app, move |_| {
        forecast(run.snapshot.status(), &change)
            .map(|forecast| Json(with_gain(json!(forecast), Some(forecast.speedup))))
            .map_err(|error| Refusal::new(StatusCode::UNPROCESSABLE_ENTITY, error.to_string()))
    })
    .await
}

/// Adds `noGain` to a forecast or a suggestion, so that the page's heading agrees with its sentence.
pub(super) fn with_gain(mut object: Value, speedup: Option<f64>) -> Value {
    object["noGain"] = speedup.is_some_and(is_no_gain).into();
    object
}
