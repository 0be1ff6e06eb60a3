//! `/api/runs`: the list, and pinning, deleting, importing and fetching a run.

use std::fs::File;
use std::io::{self, Read};

use axum::Json;
use axum::body::Body;
use axum::extract::{FromRequestParts, RawPathParams};
use axum::http::{StatusCode, request::Parts};
use axum::response::Response;
use axum::routing::{self, MethodRouter, get, put};
use flowgauge_store::{Page, Query, Summary, workflow_in};
use serde::Serialize;

use super::transfer::{self, UPLOAD, Upload};
use crate::App;
use crate::find::blocking;
use crate::query::Params;
use crate::refusal::Refusal;

const FILTERS: [&str; 9] = [
    "name", "search", "label", "state", "pinned", "since", "until", "limit", "cursor",
];

pub(super) fn collection() -> MethodRouter<App> {
    get(list).post(import)
}

pub(super) fn run() -> MethodRouter<App> {
    routing::delete(delete)
}

pub(super) fn pin() -> MethodRouter<App> {
    put(async |app, id| set_pinned(app, id, true).await)
        .delete(async |app, id| set_pinned(app, id, false).await)
}

pub(super) fn file() -> MethodRouter<App> {
    get(download)
}

/// The `{id}` of the path. An app that mounts the router may have parameters of its own before it.
struct Id(String);

impl<S: Send + Sync> FromRequestParts<S> for Id {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Refusal> {
        let parameters = RawPathParams::from_request_parts(parts, state).await.ok();
        let id = parameters.and_then(|all| all.iter().last().map(|(_, id)| Self(id.to_owned())));
        id.ok_or_else(|| Refusal::bad_request("the run's id is not UTF-8"))
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Listing {
    #[serde(flatten)]
    page: Page,
    stored: bool,
    can_change: bool,
}

async fn list(app: App, params: Params) -> Result<Json<Listing>, Refusal> {
    // It would read as "those that are not pinned", which is no filter that the store has.
    if params.get("pinned").is_some_and(|value| value != "true") {
        let message = "`pinned` can only be true: leave it out for all runs";
        return Err(Refusal::bad_request(message));
    }
    let mut query = Query::default();
    for (key, value) in params.all().filter(|(key, _)| FILTERS.contains(key)) {
        query.set(key, value)?;
    }
    blocking(&app, move |app| {
        let store = app.store();
        let page = match store {
            Some(_) => app.list_stored(query)?,
            None => {
                let in_hub = app.hub.snapshots().into_iter();
                let rows = in_hub.map(|snapshot| Summary::of(snapshot.run(), snapshot.status()));
                let mut page = Page::of(rows.collect(), &query);
                if app.has_store()
                    && let Err(refusal) = app.require_store()
                {
                    page.warnings.push(refusal.message().to_owned());
                }
                page
            }
        };
        Ok(Json(Listing {
            page,
            stored: store.is_some(),
            can_change: store.is_some() && app.stored.can_change(),
        }))
    })
    .await
}

/// Refuses unless clients may delete and import runs.
fn check_changeable(app: &App) -> Result<(), Refusal> {
    if !app.stored.can_change() {
        let message = "the engine does not let clients delete or import runs: \
                       use `flowgauge runs`, or `flowgauge serve`";
        return Err(Refusal::new(StatusCode::FORBIDDEN, message));
    }
    Ok(())
}

async fn import(app: App, body: Body) -> Result<(StatusCode, Json<Summary>), Refusal> {
    check_changeable(&app)?;
    let (upload, _waiting) = Upload::receive(&app, body).await?;
    let import = move |app: &App| {
        // Captures the whole upload, so that its permit is kept until the work is done.
        let upload = upload;
        if let (Some(own), Some(name)) = (app.stored.workflows(), workflow_in(&upload.bytes[..]))
            && !own.contains(&name)
        {
            let message = "the run is not of this engine's workflows: use `flowgauge runs import`, \
                           or `flowgauge serve`";
            return Err(Refusal::new(StatusCode::FORBIDDEN, message));
        }
        let store = app.require_store()?;
        Ok(store.import_unless(&upload.cancel, UPLOAD, upload.bytes.as_slice())?)
    };
    Ok((StatusCode::CREATED, Json(blocking(&app, import).await?)))
}

async fn delete(app: App, Id(id): Id) -> Result<StatusCode, Refusal> {
    check_changeable(&app)?;
    blocking(&app, move |app| {
        let store = app.store_with(&id)?;
        app.stored.replays.close(&id);
        store.delete(&id)?;
        Ok(StatusCode::NO_CONTENT)
    })
    .await
}

async fn set_pinned(app: App, Id(id): Id, pinned: bool) -> Result<StatusCode, Refusal> {
    blocking(&app, move |app| {
        app.store_with(&id)?.set_pinned(&id, pinned)?;
        Ok(StatusCode::NO_CONTENT)
    })
    .await
}

async fn download(app: App, Id(id): Id) -> Result<Response, Refusal> {
    let name = id.clone();
    let file = blocking(&app, move |app| {
        let path = app.store_with(&id)?.file(&id)?;
        File::open(path).map_err(|cause| {
            let message = format!("cannot read the file of run {id}: {cause}");
            Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, message)
        })
    });
    // In pieces, so that a slow client holds little memory and no thread.
    let pieces =
        futures_util::stream::try_unfold((app.clone(), file.await?), async |(app, file)| {
            let read = blocking(&app, move |_| {
                let mut piece = Vec::new();
                Ok((&file)
                    .take(256 << 10)
                    .read_to_end(&mut piece)
                    .map(|_| (piece, file)))
            });
            let (piece, file) =
                (read.await).map_err(|refusal| io::Error::other(refusal.message()))??;
            io::Result::Ok((!piece.is_empty()).then_some((piece, (app, file))))
        });
    let body = Body::from_stream(pieces);
    Ok(transfer::download(
        &[&name],
        "fgrun",
        "application/octet-stream",
        body,
    ))
}
