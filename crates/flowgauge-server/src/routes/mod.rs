//! The list of routes. A router is made from it and from nothing else, with the guard around all
//! of it, so no route can be left unguarded or untimed.

mod apply;
mod compare;
mod events;
mod history;
mod ingest;
mod metrics;
mod report;
mod runs;
mod settings;
mod status;
mod texera;
mod timeline;
mod transfer;

use std::{sync::Arc, time::Instant};

use axum::{
    Router,
    extract::{Request, State},
    http::StatusCode,
    middleware::{Next, from_fn_with_state},
    response::Response,
    routing::{MethodRouter, get},
};

use crate::{
    Access, App,
    guard::{Guard, guard},
    meters::Histogram,
    page,
    refusal::Refusal,
};

fn all() -> Vec<Route> {
    vec![
        Route::new("/ws", get(events::handle)),
        Route::new("/wsapi/workflow-websocket", get(texera::handle)),
        Route::new("/ingest", get(ingest::handle)),
        Route::new("/api/status", get(status::handle)),
        Route::new("/api/apply", apply::handlers()),
        Route::new("/api/runs", runs::collection()),
        Route::new("/api/runs/{id}", runs::run()),
        Route::new("/api/runs/{id}/pin", runs::pin()),
        Route::new("/api/runs/{id}/file", runs::file()),
        Route::new("/api/timeline", get(timeline::handle)),
        Route::new("/api/history", get(history::handle)),
        Route::new("/api/report", get(report::handle)),
        Route::new("/api/compare", compare::handlers()),
        Route::new("/api/settings", settings::handlers()),
        Route::new("/api/baseline", settings::baseline()),
        Route::new("/metrics", get(metrics::handle)),
        Route::new("/", get(page::assets::index)),
        Route::new("/index.html", get(page::assets::index)),
        Route::new("/assets/{*path}", get(page::assets::file)),
        Route::new("/api/page", get(page::socket::handle)),
        Route::new("/api/forecast", get(page::forecast::handle)),
    ]
}

/// A path, in axum's notation, and its handlers by method.
struct Route {
    path: &'static str,
    handlers: MethodRouter<App>,
}

impl Route {
    fn new(path: &'static str, handlers: MethodRouter<App>) -> Self {
        Self { path, handlers }
    }
}

/// The path of every route, with its parameters in braces.
#[cfg_attr(
    not(feature = "testing"),
    expect(unreachable_pub, reason = "only tests import it")
)]
pub fn route_paths() -> Vec<&'static str> {
    all().into_iter().map(|route| route.path).collect()
}

/// For the server's own listener, where no one else answers for an unknown path.
pub(crate) fn standalone(app: App, access: Access) -> Router {
    let unknown = async || {
        let message = format!("no such route: there are {}", route_paths().join(", "));
        Refusal::new(StatusCode::NOT_FOUND, message)
    };
    guarded(Router::new().fallback(unknown), app, access)
}

impl App {
    /// Every route behind every guard, to nest in another axum app. It runs on that app's runtime,
    /// and leaves unknown paths to that app.
    pub fn router(&self, access: Access) -> Router {
        guarded(Router::new(), self.clone(), access)
    }
}

fn guarded(mut router: Router<App>, app: App, access: Access) -> Router {
    for Route { path, handlers } in all() {
        let timer = from_fn_with_state(app.meters.route(path), time);
        router = router.route(path, handlers.fallback(wrong_method).layer(timer));
    }
    router
        .layer(from_fn_with_state(Guard::new(&app, access), guard))
        .with_state(app)
}

async fn wrong_method() -> Refusal {
    let message = "the route does not take this method: the header Allow lists those that it does";
    Refusal::new(StatusCode::METHOD_NOT_ALLOWED, message)
}

/// Times a request up to its response's head. For a websocket that is the handshake.
async fn time(State(times): State<Arc<Histogram>>, request: Request, next: Next) -> Response {
    let began = Instant::now();
    let response = next.run(request).await;
    times.observe(began.elapsed());
    response
}
