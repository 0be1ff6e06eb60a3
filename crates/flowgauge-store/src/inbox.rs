//! How writers tell readers what has changed, so that a listing never scans the store.
//!
//! | File | Meaning |
//! |---|---|
//! | `ID.lock` | Locked while the run is written. The system unlocks it when the writer dies |
//! | `ID.live` | The run's row in the list, replaced as it goes on |
//! | `ID.*.note` | The run has ended, or was pinned, imported or removed. It may contain the row |
//! | `.*.note` | Too much was removed to name it all: compare the index with the folder |
//!
//! These only say where to look. What is true of a run is read from its file's size, its pin and its
//! lock, so notes can be handled in any order, and more than once.

use std::collections::HashMap;
use std::fs::{File, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::error::{Context, Error, Result};
use crate::lock_file::LockFile;
use crate::{Store, Summary, disk, permissions};

/// The id under which a note asks for the whole folder to be compared with the index.
pub(crate) const EVERY_RUN: &str = "";

fn folder(store: &Store) -> PathBuf {
    store.folder().join("inbox")
}

pub(crate) fn path(store: &Store, id: &str, extension: &str) -> PathBuf {
    folder(store).join(format!("{id}.{extension}"))
}

/// The lock that a run's writer holds. If it is dropped without `release`, readers see a dead
/// writer.
#[derive(Debug)]
pub(crate) struct WriteLock {
    store: Store,
    id: String,
    _lock: LockFile,
}

impl WriteLock {
    pub(crate) fn new(store: &Store, id: &str) -> Result<Self> {
        let path = path(store, id, "lock");
        let lock = LockFile::open(store.folder(), &path)?;
        // A reader holds the lock for a moment, to see whether anyone else does.
        for _ in 0..200 {
            match lock.try_lock() {
                Ok(()) => {
                    let (store, id) = (store.clone(), id.to_owned());
                    return Ok(Self {
                        store,
                        id,
                        _lock: lock,
                    });
                }
                Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(5)),
                Err(TryLockError::Error(cause)) => return Err(cause).context("lock", &path),
            }
        }
        Err(Error::Live { id: id.to_owned() })
    }

    /// Takes a new lock if this one's file was removed, since readers would see a dead writer.
    pub(crate) fn restore(&mut self) -> Result<()> {
        if !path(&self.store, &self.id, "lock").exists() {
            *self = Self::new(&self.store, &self.id)?;
        }
        Ok(())
    }

    pub(crate) fn show_progress(&self, row: &Summary) -> Result<()> {
        let path = path(&self.store, &self.id, "live");
        disk::replace(self.store.folder(), &path, row.to_json().as_bytes())
    }

    /// Leaves a note and removes the lock file. If the note cannot be written, the unlocked lock
    /// file stays, which also makes readers look at the run.
    pub(crate) fn release(self, row: Option<&Summary>) -> Result<()> {
        if self.store.contains(&self.id) {
            announce(&self.store, &self.id, row)?;
        }
        disk::remove(&path(&self.store, &self.id, "live"))?;
        disk::remove(&path(&self.store, &self.id, "lock"))
    }
}

/// Whether some process is writing this run.
pub(crate) fn is_live(store: &Store, id: &str) -> bool {
    File::open(path(store, id, "lock"))
        .is_ok_and(|lock| matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

/// Leaves a note that something about a run has changed.
pub(crate) fn announce(store: &Store, id: &str, row: Option<&Summary>) -> Result<()> {
    let folder = folder(store);
    disk::create_folder(store.folder(), &folder)?;
    let note = tempfile::Builder::new()
        .prefix(&format!("{id}."))
        .suffix(".note")
        .disable_cleanup(true)
        .make_in(&folder, permissions::create_file);
    let mut note = note.context("write in", &folder)?;
    if let Some(row) = row {
        // A reader that finds a part of the row, or none, reads the run file.
        let _ = note.write_all(row.to_json().as_bytes());
    }
    Ok(())
}

/// The files in the inbox, by the run that they are about.
pub(crate) fn pending(store: &Store) -> Result<HashMap<String, Vec<PathBuf>>> {
    let mut pending: HashMap<String, Vec<PathBuf>> = HashMap::new();
    for (name, entry) in disk::entries(&folder(store))? {
        if name.starts_with(disk::UNFINISHED_PREFIX) {
            disk::remove_if_abandoned(&entry.path());
        } else if let Some((id, _)) = name.split_once('.')
            && [".lock", ".live", ".note"]
                .iter()
                .any(|end| name.ends_with(end))
        {
            pending.entry(id.to_owned()).or_default().push(entry.path());
        }
    }
    Ok(pending)
}

/// The inbox files of a run that can be removed once its row has been read. Call this before
/// reading the row, so that a run whose writer dies in between is read again.
pub(crate) fn obsolete(store: &Store, id: &str, files: &[PathBuf]) -> Vec<PathBuf> {
    // A writer makes its lock file, locks it, and only then makes the run file.
    let begun = store.contains(id);
    // It leaves its note before it lets go, and until then a reader may still take the run for live.
    if is_live(store, id) {
        return Vec::new();
    }
    let is_obsolete = |file: &&PathBuf| is_note(file) || begun || disk::is_abandoned(file);
    files.iter().filter(is_obsolete).cloned().collect()
}

pub(crate) fn is_note(file: &Path) -> bool {
    file.extension()
        .is_some_and(|extension| extension == "note")
}
