//! The page: its files, its one websocket, and the forecast behind its worker slider.
//!
//! The socket's messages are private to the page that is embedded beside them, and may change with
//! any release. Other clients use `/ws`.

mod assets;
mod forecast;
mod frame;
mod graph;
mod scopes;
mod socket;
mod view;

use std::{sync::Arc, time::Duration};

use axum::{http::StatusCode, routing::get};
use flowgauge_status::Snapshot;

use crate::{App, query::Params, refusal::Refusal, routes::Route};

pub(crate) fn routes() -> [Route; 5] {
    [
        Route::new("/", get(assets::index)),
        Route::new("/index.html", get(assets::index)),
        Route::new("/assets/{*path}", get(assets::file)),
        Route::new("/api/page", get(socket::handle)),
        Route::new("/api/forecast", get(forecast::handle)),
    ]
}

/// A run, by default the newest, as it is now or as it was `at` some time.
async fn snapshot(
    app: &App,
    run: Option<&str>,
    at: Option<Duration>,
) -> Result<Arc<Snapshot>, Refusal> {
    if at.is_some() {
        return Err(Refusal::new(
            StatusCode::NOT_FOUND,
            "the run is not recorded",
        ));
    }
    let found = app.find(&Params::of_run(run.unwrap_or_default())).await?;
    Ok(Arc::clone(&found.snapshot))
}
