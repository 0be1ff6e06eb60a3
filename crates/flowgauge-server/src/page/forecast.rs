//! `GET /api/forecast?operator=ID&workers=N`, with optional `run` and `at` (seconds).

use std::time::Duration;

use axum::{Json, extract::State, http::StatusCode};
use flowgauge_status::{Change, Forecast, forecast};

use crate::{
    App,
    query::Params,
    refusal::{Refusal, excerpt},
};

pub(super) async fn handle(
    State(app): State<App>,
    params: Params,
) -> Result<Json<Forecast>, Refusal> {
    let bad = |message: String| Refusal::new(StatusCode::BAD_REQUEST, message);
    let (Some(operator), Some(workers)) = (params.get("operator"), params.get("workers")) else {
        return Err(bad(
            "name the change, as in ?operator=score&workers=4".into()
        ));
    };
    let Ok(workers @ 1..) = workers.parse::<u32>() else {
        let given = excerpt(workers);
        return Err(bad(format!("workers must be 1 or more, and not {given}")));
    };
    let at = params.get("at").map(|text| {
        let seconds = text.parse().ok();
        (seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()))
            .ok_or_else(|| bad(format!("at must be in seconds, and not {}", excerpt(text))))
    });
    let snapshot = super::snapshot(&app, params.get("run"), at.transpose()?).await?;
    let change = Change::default().workers(operator, workers);
    tokio::task::spawn_blocking(move || forecast(snapshot.status(), &change))
        .await
        .map_err(|_| Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, "the forecast failed"))?
        .map(Json)
        .map_err(|error| Refusal::new(StatusCode::UNPROCESSABLE_ENTITY, error.to_string()))
}
