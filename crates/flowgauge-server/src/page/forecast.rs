//! `GET /api/forecast?operator=ID&workers=N`, with optional `run` and `at` (seconds).

use std::num::NonZeroU32;

use axum::{Json, extract::State, http::StatusCode};
use flowgauge_status::{Change, Forecast, forecast};

use crate::{App, query::Params, refusal::Refusal, stored::blocking};

pub(super) async fn handle(
    State(app): State<App>,
    params: Params,
) -> Result<Json<Forecast>, Refusal> {
    let workers = params.number::<NonZeroU32>("workers", "1 or more")?;
    let (Some(operator), Some(workers)) = (params.get("operator"), workers) else {
        let message = "name the change, as in ?operator=score&workers=4";
        return Err(Refusal::bad_request(message));
    };
    let change = Change::default().workers(operator, workers.get());
    let run = app.find(&params).await?;
    blocking(&app, move |_| {
        forecast(run.snapshot.status(), &change)
            .map(Json)
            .map_err(|error| Refusal::new(StatusCode::UNPROCESSABLE_ENTITY, error.to_string()))
    })
    .await
}
