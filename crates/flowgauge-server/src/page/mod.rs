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

use axum::routing::get;

use crate::{routes::Route, stored::snapshot};

pub(crate) fn routes() -> [Route; 5] {
    [
        Route::new("/", get(assets::index)),
        Route::new("/index.html", get(assets::index)),
        Route::new("/assets/{*path}", get(assets::file)),
        Route::new("/api/page", get(socket::handle)),
        Route::new("/api/forecast", get(forecast::handle)),
    ]
}
