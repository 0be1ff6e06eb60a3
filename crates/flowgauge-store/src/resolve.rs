//! What a user means by RUN: an id or its prefix, `latest`, a run file, or a JSON report.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use flowgauge_proto::bounded;
use flowgauge_report::report;
use flowgauge_status::Status;

use crate::error::{Context, Error, Result};
use crate::file::{MAGIC, is_valid_id};
use crate::{Cancel, Replay, Store, disk};

/// The most bytes of a JSON report, and of a run file that is read from a pipe or an upload.
pub(crate) const REPORT_LIMIT: u64 = 256 << 20;

/// A run, from wherever the user had it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Resolved {
    /// The status over the whole run, or over all of it so far.
    pub report: Status,
    /// Its file, unless it was a JSON report.
    pub replay: Option<Replay>,
}

impl Resolved {
    /// Reads what `text` names: `-` is standard input, and a file wins over an id. `store` is asked
    /// for only if it is needed.
    pub fn find(text: &Path, store: impl FnOnce() -> Result<Store>) -> Result<Self> {
        if text == Path::new("-") {
            let name = "standard input";
            let bytes = disk::read_all(std::io::stdin(), Path::new(name), REPORT_LIMIT)?;
            return Self::from_bytes(name, bytes);
        }
        let is_file = text.exists() && !text.is_dir();
        match text.to_str() {
            Some(id) if !is_file && is_valid_id(id) => {
                let store = store()?;
                Self::from_replay(store.open(&store.find(id)?)?)
            }
            _ => Self::from_file(text),
        }
    }

    /// Reads a run file or a JSON report, which are told apart by their contents.
    pub fn from_bytes(name: &str, bytes: Vec<u8>) -> Result<Self> {
        if is_run_file(&bytes) {
            return Self::from_replay(Replay::from_bytes(name, bytes)?);
        }
        let report = report::read(&bytes).map_err(|cause| not_a_report(name, cause))?;
        Ok(Self {
            report,
            replay: None,
        })
    }

    /// Like [`Self::from_bytes`], but it can be cancelled, and gives `None` for a run of more than
    /// `rows` rows. The memory that it takes follows that number.
    pub fn from_upload(
        name: &str,
        bytes: Vec<u8>,
        rows: Option<usize>,
        cancel: &Cancel,
    ) -> Result<Option<Self>> {
        cancel.check()?;
        if is_run_file(&bytes) {
            let mut replay = Replay::from_bytes(name, bytes)?;
            replay.file.cancel = cancel.clone();
            let fits = rows.map_or(Ok(true), |rows| replay.file.is_within(rows))?;
            return fits.then(|| Self::from_replay(replay)).transpose();
        }
        if let Some(rows) = rows
            && let Ok(text) = report::decode_text(&bytes)
        {
            match bounded::check_json(text.as_bytes(), rows) {
                Ok(()) => {}
                Err(bounded::Error::TooManyRows(_)) => return Ok(None),
                Err(cause) => return Err(not_a_report(name, cause)),
            }
        }
        Self::from_bytes(name, bytes).map(Some)
    }

    fn from_file(path: &Path) -> Result<Self> {
        let mut file = File::open(path).context("read", path)?;
        let mut start = Vec::new();
        let read = file.by_ref().take(1).read_to_end(&mut start);
        read.context("read", path)?;
        if is_run_file(&start) && path.is_file() {
            return Self::from_replay(Replay::open(path)?);
        }
        let bytes = disk::read_all(start.chain(file), path, REPORT_LIMIT)?;
        Self::from_bytes(&path.display().to_string(), bytes)
    }

    fn from_replay(mut replay: Replay) -> Result<Self> {
        let report = replay.report()?;
        Ok(Self {
            report,
            replay: Some(replay),
        })
    }
}

fn not_a_report(name: &str, cause: impl std::fmt::Display) -> Error {
    Error::NotAReport {
        name: name.to_owned(),
        cause: cause.to_string(),
    }
}

/// No text in UTF-8, and no byte order mark, begins with the first byte of the magic number.
fn is_run_file(bytes: &[u8]) -> bool {
    bytes.first() == MAGIC.first()
}
