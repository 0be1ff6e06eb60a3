//! The life of the index: opening it, bringing it up to date from the inbox, and rebuilding it.
//!
//! It is opened for each listing and closed again, under a shared lock. Rebuilding takes that lock
//! exclusively, so no process has the old file open when it is removed.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::time::Duration;

use rusqlite::{Connection, ErrorCode, OpenFlags, TransactionBehavior};

use super::tables::{self, Tables};
use super::{Warnings, index_lock_path};
use crate::error::{Context, Error, Result};
use crate::lock_file::LockFile;
use crate::{Store, Summary, disk, inbox, permissions};

const FILE_NAME: &str = "index.sqlite";

/// Why the index gave no answer.
enum Failure {
    Missing,
    Damaged(String),
    /// It may be sound, and so is left as it is.
    Unusable(String),
}

impl From<rusqlite::Error> for Failure {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(
                ErrorCode::CannotOpen
                | ErrorCode::DatabaseBusy
                | ErrorCode::DatabaseLocked
                | ErrorCode::DiskFull
                | ErrorCode::FileLockingProtocolFailed
                | ErrorCode::OutOfMemory
                | ErrorCode::PermissionDenied
                | ErrorCode::ReadOnly
                | ErrorCode::SystemIoFailure,
            ) => Self::Unusable(error.to_string()),
            _ => Self::Damaged(error.to_string()),
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Unusable(error.to_string())
    }
}

impl Failure {
    fn explain(self, store: &Store) -> String {
        let cause = match self {
            Self::Missing => "it is missing".to_owned(),
            Self::Damaged(cause) | Self::Unusable(cause) => cause,
        };
        format!(
            "cannot use the index in {}: {cause}",
            store.folder().display()
        )
    }
}

/// Asks the index, after bringing it up to date. `None` means that the folder must be read instead.
pub(super) fn read<T>(
    store: &Store,
    warnings: &mut Warnings,
    ask: impl Fn(&Tables) -> rusqlite::Result<T>,
) -> Option<T> {
    // Looking at a store must not make one.
    if !store.runs_folder().is_dir() {
        return None;
    }
    let answer = read_or_rebuild(store, warnings, &ask).map_err(|failure| failure.explain(store));
    answer
        .map_err(|reason| warnings.add(format!("{reason}. The run files were read instead")))
        .ok()
}

fn read_or_rebuild<T>(
    store: &Store,
    warnings: &mut Warnings,
    ask: &impl Fn(&Tables) -> rusqlite::Result<T>,
) -> Result<T, Failure> {
    let attempt = |warnings: &mut Warnings| -> Result<T, Failure> {
        let mut connection = open(store)?;
        catch_up(store, &mut connection, warnings)?;
        Ok(ask(&Tables(&connection))?)
    };
    let path = index_lock_path(store);
    let lock = LockFile::open(store.folder(), &path)?;
    lock.lock_shared().context("lock", &path)?;
    match attempt(warnings) {
        Err(Failure::Missing | Failure::Damaged(_)) => {}
        answer => return answer,
    }
    lock.unlock()
        .and_then(|()| lock.lock())
        .context("lock", &path)?;
    // Another process may have rebuilt it while this one waited.
    match attempt(warnings) {
        Err(Failure::Missing) => {}
        Err(Failure::Damaged(cause)) => {
            warnings.add(format!("the index was damaged ({cause}), and was rebuilt"));
        }
        answer => return answer,
    }
    create(store, rows_of_files(store, warnings)?)?;
    attempt(warnings)
}

fn open(store: &Store) -> Result<Connection, Failure> {
    let path = store.folder().join(FILE_NAME);
    if !path.exists() {
        return Err(Failure::Missing);
    }
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let connection = Connection::open_with_flags(path, flags)?;
    connection.busy_timeout(Duration::from_secs(30))?;
    match connection.pragma_query_value(None, "user_version", |row| row.get::<_, i64>(0))? {
        tables::VERSION => Ok(connection),
        // The version is set last, so this is a rebuild that did not end.
        ..tables::VERSION => Err(Failure::Missing),
        _ => Err(Failure::Unusable("a newer flowgauge made it".to_owned())),
    }
}

/// Replaces the index. The caller holds the lock exclusively.
fn create(store: &Store, rows: impl Iterator<Item = Summary>) -> Result<(), Failure> {
    for suffix in ["-wal", "-shm", "-journal", ""] {
        disk::remove(&store.folder().join(format!("{FILE_NAME}{suffix}")))?;
    }
    // SQLite would let only the owner write. It gives its other files the permissions of this one.
    let path = store.folder().join(FILE_NAME);
    permissions::create_file(&path).context("write", &path)?;
    let mut connection = Connection::open(path)?;
    connection.execute_batch(tables::OPTIONS)?;
    let transaction = connection.transaction()?;
    transaction.execute_batch(tables::SCHEMA)?;
    for row in rows {
        Tables(&transaction).insert(&row)?;
    }
    transaction.commit()?;
    connection.pragma_update(None, "journal_mode", "WAL")?;
    connection.pragma_update(None, "user_version", tables::VERSION)?;
    Ok(())
}

fn rows_of_files<'a>(
    store: &'a Store,
    warnings: &'a mut Warnings,
) -> Result<impl Iterator<Item = Summary> + 'a> {
    let pending = inbox::pending(store)?;
    Ok(store.run_files()?.filter_map(move |(id, _)| {
        let files = pending.get(&id).map_or(&[][..], Vec::as_slice);
        warnings.row(super::row::current(store, &id, files, None))
    }))
}

/// Takes in what the inbox announces. With an empty inbox, nothing is written.
fn catch_up(
    store: &Store,
    connection: &mut Connection,
    warnings: &mut Warnings,
) -> Result<(), Failure> {
    let mut pending: HashMap<String, Vec<PathBuf>> = inbox::pending(store)?;
    if pending.is_empty() {
        return Ok(());
    }
    // Runs are looked at within the transaction, so that an older look never replaces a newer one.
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let tables = Tables(&transaction);
    if pending.contains_key(inbox::EVERY_RUN) {
        let stored: HashSet<String> = store.run_files()?.map(|(id, _)| id).collect();
        for id in stored.symmetric_difference(&tables.all_ids()?) {
            pending.entry(id.clone()).or_default();
        }
    }
    let mut obsolete = Vec::new();
    for (id, files) in &pending {
        obsolete.extend(inbox::obsolete(store, id, files));
        let old = tables.find(id)?;
        let known = old.as_ref().map(|(_, row)| row.clone());
        let new = warnings.row(super::row::current(store, id, files, known));
        tables.replace(old, new)?;
    }
    transaction.commit()?;
    for file in obsolete {
        // A note that stays is handled again, which changes nothing.
        let _ = disk::remove(&file);
    }
    Ok(())
}

impl Store {
    /// Rebuilds the index from the run files, as is needed after some were moved by hand. Returns a
    /// warning for each file that cannot be listed.
    pub fn reindex(&self) -> Result<Vec<String>> {
        let mut warnings = Warnings::default();
        if self.folder().exists() {
            self.replace_index(rows_of_files(self, &mut warnings)?)?;
        }
        Ok(warnings.0)
    }

    /// Makes the index hold exactly these rows.
    pub(crate) fn replace_index(&self, rows: impl Iterator<Item = Summary>) -> Result<()> {
        let path = index_lock_path(self);
        let lock = LockFile::open(self.folder(), &path)?;
        lock.lock().context("lock", &path)?;
        create(self, rows).map_err(|failure| Error::Invalid(failure.explain(self)))
    }
}
