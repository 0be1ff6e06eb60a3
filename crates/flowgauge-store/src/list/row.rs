//! One run's row in the list, from the cheapest source that is up to date.

use std::fs;
use std::path::PathBuf;

use crate::error::{Error, Result};
use crate::inbox::{is_live, is_note, path};
use crate::{Replay, Store, Summary, disk};

const ROW_LIMIT: u64 = 8 << 20;

/// A run's present row, or `None` if the run is gone. Its file is opened only if neither its
/// `files` in the inbox nor the `known` row describe it, as after a crash.
pub(super) fn current(
    store: &Store,
    id: &str,
    files: &[PathBuf],
    known: Option<Summary>,
) -> Result<Option<Summary>> {
    let run_path = store.run_path(id);
    let Ok(metadata) = fs::metadata(&run_path) else {
        return Ok(None);
    };
    let read = |file: &PathBuf| {
        let json = disk::read(file, ROW_LIMIT).ok()??;
        serde_json::from_slice::<Summary>(&json).ok()
    };
    let notes = files.iter().filter(|file| is_note(file)).filter_map(read);
    let described = known
        .into_iter()
        .chain(notes)
        .find(|row| row.state.has_ended() && row.file_bytes == Some(metadata.len()))
        .or_else(|| is_live(store, id).then(|| read(&path(store, id, "live")))?);
    let mut row = match described {
        Some(row) => row,
        None => match Replay::open(&run_path).and_then(|mut replay| replay.summary()) {
            Err(error) if error.is_not_found() => return Ok(None),
            row => row?,
        },
    };
    if row.id != id {
        return Err(Error::Invalid(format!(
            "{} holds run {}: move it out of the store, and import it",
            run_path.display(),
            row.id
        )));
    }
    row.pinned = store.is_pinned(id);
    Ok(Some(row))
}
