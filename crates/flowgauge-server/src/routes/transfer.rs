//! Uploads and downloads.

use axum::body::{Body, HttpBody};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use flowgauge_status::{Status, words};
use flowgauge_store::{Cancel, Resolved};
use futures_util::StreamExt;
use tokio::sync::OwnedSemaphorePermit;

use crate::App;
use crate::refusal::Refusal;

/// What messages call an uploaded file.
pub(super) const UPLOAD: &str = "the upload";

/// A request's body. While it lives it counts against the uploads that may be in memory.
pub(super) struct Upload {
    pub(super) bytes: Vec<u8>,
    /// Set once the client has left.
    pub(super) cancel: Cancel,
    _place: OwnedSemaphorePermit,
}

/// Cancels the work on an upload when it is dropped. The handler holds it, and a handler is dropped
/// when its client leaves, while its work on a blocking thread would go on.
pub(super) struct CancelOnDrop(Cancel);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.set();
    }
}

impl Upload {
    pub(super) async fn receive(app: &App, body: Body) -> Result<(Self, CancelOnDrop), Refusal> {
        let _place = app
            .stored
            .uploads
            .clone()
            .try_acquire_owned()
            .map_err(|_| {
                let message = "other uploads are being read: try again in a moment";
                Refusal::new(StatusCode::SERVICE_UNAVAILABLE, message)
            })?;
        let bytes = read(app, body, app.limits.upload_bytes).await?;
        let cancel = Cancel::default();
        let on_drop = CancelOnDrop(cancel.clone());
        Ok((
            Self {
                bytes,
                cancel,
                _place,
            },
            on_drop,
        ))
    }

    /// The report that it is, or that of the run file that it is.
    pub(super) fn report(&mut self, app: &App) -> Result<Status, Refusal> {
        let (bytes, limit) = (
            std::mem::take(&mut self.bytes),
            app.limits.engine_upload_rows,
        );
        let rows = (!app.stored.stands_alone()).then_some(limit);
        let resolved = Resolved::from_upload(UPLOAD, bytes, rows, &self.cancel)?.ok_or_else(|| {
            let message = format!(
                "the upload is past the limit of {limit} rows that a server inside an engine reads: \
                 use `flowgauge diff`, or `flowgauge serve`"
            );
            Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, message)
        })?;
        Ok(resolved.report)
    }
}

/// Reads a body of at most `limit` bytes, from a client that keeps sending.
pub(super) async fn read(app: &App, body: Body, limit: usize) -> Result<Vec<u8>, Refusal> {
    let too_large = || Refusal::too_large(limit);
    let broken = |status| Refusal::new(status, "the request's body did not arrive in full");
    if body.size_hint().lower() > limit as u64 {
        return Err(too_large());
    }
    let (mut chunks, mut bytes) = (body.into_data_stream(), Vec::new());
    let began = tokio::time::Instant::now();
    loop {
        let timeout = (app.limits.handshake).min(app.limits.stuck.saturating_sub(began.elapsed()));
        match tokio::time::timeout(timeout, chunks.next()).await {
            Ok(None) => return Ok(bytes),
            Ok(Some(Ok(chunk))) if bytes.len() + chunk.len() > limit => return Err(too_large()),
            Ok(Some(Ok(chunk))) => bytes.extend_from_slice(&chunk),
            Ok(Some(Err(_))) => return Err(broken(StatusCode::BAD_REQUEST)),
            Err(_) => return Err(broken(StatusCode::REQUEST_TIMEOUT)),
        }
    }
}

/// A response that a browser saves, under a name made of `parts`.
pub(super) fn download(parts: &[&str], extension: &str, media_type: &str, body: Body) -> Response {
    let stem: Vec<String> = parts.iter().map(|part| words::file_stem(part)).collect();
    let disposition = format!("attachment; filename=\"{}.{extension}\"", stem.join("-"));
    let headers = [
        (header::CONTENT_TYPE, media_type),
        (header::CONTENT_DISPOSITION, &disposition),
    ];
    (headers, body).into_response()
}
