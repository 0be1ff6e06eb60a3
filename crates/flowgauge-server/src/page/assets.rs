//! The page's files, which are compiled in from the crate's `page` folder.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    sync::LazyLock,
};

use axum::{
    extract::Path,
    http::{HeaderMap, StatusCode, header},
    response::{IntoResponse, Response},
};

use crate::refusal::{Refusal, excerpt};

/// Only the page's own files load, and it talks only to its own server. No inline script or style
/// runs, and no string can become markup.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'self'; \
    require-trusted-types-for 'script'; trusted-types 'none'";

macro_rules! files {
    ($($path:literal,)*) => {
        &[$(($path, include_str!(concat!("../../page/", $path)))),*]
    };
}

/// Each file's path and text. Style sheets apply in this order.
const FILES: &[(&str, &str)] = files![
    "style/theme.css",
    "style/base.css",
    "style/shell.css",
    "style/stage.css",
    "style/graph.css",
    "style/panel.css",
    "style/table.css",
    "style/runs.css",
    "icon.svg",
    "main.js",
    "data/actions.js",
    "data/address.js",
    "data/api.js",
    "data/comparison.js",
    "data/frame.js",
    "data/graph.js",
    "data/runs.js",
    "data/scene.js",
    "data/settings.js",
    "data/silence.js",
    "data/socket.js",
    "data/state.js",
    "data/status.js",
    "data/types.js",
    "graph/camera.js",
    "graph/canvas.js",
    "graph/cards.js",
    "graph/controls.js",
    "graph/emphasis.js",
    "graph/input.js",
    "graph/links.js",
    "graph/minimap.js",
    "graph/search.js",
    "graph/stage.js",
    "graph/tiles.js",
    "graph/tooltip.js",
    "layers/change.js",
    "layers/flow.js",
    "layers/heat.js",
    "layers/index.js",
    "layers/latency.js",
    "layers/legend.js",
    "layers/status.js",
    "layers/suggestions.js",
    "layers/workers.js",
    "lib/colors.js",
    "lib/dom.js",
    "lib/format.js",
    "lib/icons.js",
    "lib/lists.js",
    "lib/words.js",
    "panel/charts.js",
    "panel/forecast.js",
    "panel/hints.js",
    "panel/history.js",
    "panel/index.js",
    "panel/latency.js",
    "panel/link.js",
    "panel/operator.js",
    "panel/overview.js",
    "panel/parts.js",
    "panel/scope.js",
    "panel/threads.js",
    "panel/time.js",
    "panel/top.js",
    "views/columns.js",
    "views/header.js",
    "views/icicle.js",
    "views/menu.js",
    "views/notices.js",
    "views/run-row.js",
    "views/runs.js",
    "views/table.js",
    "views/theme.js",
    "views/timeline.js",
    "views/verdict.js",
];

/// Every module is named up front, so that the browser need not find them import by import.
static INDEX: LazyLock<String> = LazyLock::new(|| {
    let links = FILES.iter().filter_map(|(path, _)| {
        let relation = match path.rsplit_once('.')?.1 {
            "css" => "stylesheet",
            "js" => "modulepreload",
            _ => return None,
        };
        Some(format!(r#"<link rel="{relation}" href="assets/{path}" />"#))
    });
    include_str!("../../page/index.html").replace(
        "<!-- The server links every style sheet and module here. -->",
        &links.collect::<Vec<_>>().join("\n    "),
    )
});

/// One tag for all files, so that a browser never mixes those of two releases.
static TAG: LazyLock<String> = LazyLock::new(|| {
    let mut hasher = DefaultHasher::new();
    (FILES, &*INDEX).hash(&mut hasher);
    format!("\"{:x}\"", hasher.finish())
});

pub(crate) async fn index(request: HeaderMap) -> Response {
    respond(&request, "text/html; charset=utf-8", &INDEX)
}

pub(crate) async fn file(request: HeaderMap, Path(parts): Path<Vec<String>>) -> Response {
    // An app that mounts the router may have parameters of its own in front of ours.
    let wanted = parts.last().map_or("", String::as_str);
    let Some((path, text)) = FILES.iter().find(|(path, _)| *path == wanted) else {
        let message = format!("the page has no file {}", excerpt(wanted));
        return Refusal::new(StatusCode::NOT_FOUND, message).into_response();
    };
    let media_type = match path.rsplit_once('.') {
        Some((_, "css")) => "text/css; charset=utf-8",
        Some((_, "svg")) => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    respond(&request, media_type, text)
}

fn respond(request: &HeaderMap, media_type: &'static str, text: &'static str) -> Response {
    let headers = [
        (header::CONTENT_TYPE, media_type),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::CACHE_CONTROL, "no-cache"),
        (header::ETAG, TAG.as_str()),
    ];
    match request.get(header::IF_NONE_MATCH) {
        Some(tag) if tag == TAG.as_str() => (StatusCode::NOT_MODIFIED, headers).into_response(),
        _ => (headers, text).into_response(),
    }
}
