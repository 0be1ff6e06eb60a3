//! Reads a JSON report as people, editors and shells save one.

mod check;

use std::borrow::Cow;

use flowgauge_proto::bounded;
use flowgauge_status::{SCHEMA_VERSION, Status, input::check_lengths};
use serde::Deserialize;
use serde::de::IgnoredAny;

/// The most rows in a report, in all of its lists together.
const ROW_LIMIT: usize = 2_000_000;

/// A file is in an encoding that is not read, or is not text.
#[derive(Debug, thiserror::Error)]
#[error("this is not UTF-8 text, or UTF-16 with a byte order mark: save the file as UTF-8")]
pub struct EncodingError {
    /// The first line that cannot be read, counted from 1.
    pub line: usize,
}

/// Why some bytes are not a report.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// It is in another encoding, or is not text.
    #[error("line {}: {}", .0.line, .0)]
    Encoding(EncodingError),
    /// It does not begin as a JSON object does.
    #[error("{0}: `flowgauge report RUN --format json` writes a report")]
    NotJson(&'static str),
    /// Its JSON is broken, or a value has the wrong type.
    #[error("{0}")]
    Json(#[from] serde_json::Error),
    /// It has too many rows, or one of them cannot be read.
    #[error(transparent)]
    Rows(#[from] bounded::Error),
    /// It lacks what every report has.
    #[error("it has no `{0}`: `flowgauge report RUN --format json` writes a report")]
    Missing(&'static str),
    /// A later release wrote it, in a shape that this one would misread.
    #[error(
        "it has schemaVersion {0}, and this release reads {SCHEMA_VERSION}: use a newer flowgauge"
    )]
    Newer(u64),
    /// It says something that cannot be so.
    #[error("{0}")]
    Impossible(String),
}

/// What a report cannot do without. [`Status`] would fill it in.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Essentials {
    run: Option<RunEssentials>,
    operators: Option<Vec<IgnoredAny>>,
    links: Option<Vec<IgnoredAny>>,
    scopes: Option<Vec<IgnoredAny>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct RunEssentials {
    elapsed_seconds: Option<f64>,
}

/// Read by itself, since nothing else of a newer report need have today's shape.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Version {
    schema_version: Option<u64>,
}

/// Reads a JSON report, or a saved answer of `/api/status`. Unknown fields are ignored.
///
/// Each link of the result joins two of its operators, and no two operators have the same id. Its
/// shares are from 0 to 1, and its times and rates are not negative.
pub fn read(bytes: &[u8]) -> Result<Status, ReadError> {
    let text = decode_text(bytes).map_err(ReadError::Encoding)?;
    match text.trim_start().chars().next() {
        Some('{') => {}
        Some(_) => return Err(ReadError::NotJson("it is not a JSON object")),
        None => return Err(ReadError::NotJson("it is empty")),
    }
    let text = text.trim_end();
    match serde_json::from_str::<Version>(text)?.schema_version {
        None | Some(0) => return Err(ReadError::Missing("schemaVersion")),
        Some(version) if version > SCHEMA_VERSION.into() => return Err(ReadError::Newer(version)),
        Some(_) => {}
    }
    let essentials: Essentials = serde_json::from_str(text)?;
    (essentials.run.and_then(|run| run.elapsed_seconds))
        .ok_or(ReadError::Missing("run.elapsedSeconds"))?;
    let operators = essentials
        .operators
        .ok_or(ReadError::Missing("operators"))?;
    let length = |rows: Option<Vec<_>>| rows.map_or(0, |rows| rows.len());
    let (scopes, links) = (length(essentials.scopes), length(essentials.links));
    check_lengths([scopes, operators.len(), 0, links, 0])
        .map_err(|fault| ReadError::Impossible(fault.to_string()))?;
    let mut status = bounded::decode_json(text.as_bytes(), ROW_LIMIT)?;
    check::check(&status).map_err(ReadError::Impossible)?;
    flowgauge_status::names::assign(&mut status);
    Ok(status)
}

/// The text of a file that people edit: UTF-8, or UTF-16 with a byte order mark, as a PowerShell
/// redirect writes it.
pub fn decode_text(bytes: &[u8]) -> Result<Cow<'_, str>, EncodingError> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    // Neither JSON nor TOML allows a NUL, and UTF-16 that is read as UTF-8 is full of them.
    let bad = if is_malformed { '\u{fffd}' } else { '\0' };
    match text.split_once(bad) {
        Some((before, _)) => Err(EncodingError {
            line: before.matches('\n').count() + 1,
        }),
        None => Ok(text),
    }
}
